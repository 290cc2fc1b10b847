package dev.starloom.benchmarks.harness.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Locale;

/**
 * One dimension record.
 *
 * @param number its place among the member's versions, from 0
 * @param since seconds since 1970
 */
public record Version(Dimension dimension, int member, int number, long since, long key) {
  private static final long BEGINNING_MICROS = -2_208_988_800_000_000L;

  /** A member's first version counts from 1900, whatever its record time. */
  static Version of(Dimension dimension, int member, int number, long since) {
    long validFrom = number == 0 ? BEGINNING_MICROS : since * 1_000_000;
    return new Version(
        dimension,
        member,
        number,
        since,
        surrogateKey(dimension.modelName(), Integer.toString(member), validFrom));
  }

  /** The formula of docs/tables.md. Calling Starloom's would check it against itself. */
  static long surrogateKey(String dimension, String naturalKey, long validFromMicros) {
    byte[] spelling =
        (dimension + '\0' + naturalKey + '\0' + validFromMicros + '\0').getBytes(UTF_8);
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(spelling);
      return Math.max(1, ByteBuffer.wrap(hash).getLong() & Long.MAX_VALUE);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }

  /** The versioned attribute differs from the record before, so every record starts a version. */
  public String json() {
    int variant = member + number;
    String attributes =
        switch (dimension) {
          case CUSTOMER ->
              "\"name\":\"Customer "
                  + member
                  + "\",\"city\":\"City "
                  + variant % 500
                  + "\",\"segment\":\"Segment "
                  + member % 5
                  + "\"";
          case PRODUCT ->
              "\"name\":\"Product "
                  + member
                  + "\",\"category\":\"Category "
                  + variant % 40
                  + "\",\"list_price\":"
                  + BigDecimal.valueOf(Workload.listPrice(member), 2);
          case STORE ->
              "\"name\":\"Store " + member + "\",\"region\":\"Region " + variant % 12 + "\"";
        };
    return String.format(
        Locale.ROOT,
        "{\"%s_id\":%d,%s,\"since\":\"%s\",\"version_key\":%d}",
        dimension.modelName(),
        member,
        attributes,
        Instant.ofEpochSecond(since),
        key);
  }
}
