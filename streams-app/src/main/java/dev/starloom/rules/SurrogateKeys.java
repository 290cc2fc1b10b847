package dev.starloom.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The hash keys of dimension rows. Warehouses hold them, so the formula never changes; the manual
 * gives it with test vectors.
 */
public final class SurrogateKeys {
  /** The key of every dimension's unknown member. */
  public static final long UNKNOWN = -1;

  private SurrogateKeys() {}

  /** The key of a version. Inferred and {@code from_facts} members are valid from the beginning. */
  public static long of(String dimension, @Nullable Object[] naturalKey, long validFrom) {
    MessageDigest digest = sha256();
    add(digest, dimension);
    for (Object part : naturalKey) {
      add(digest, part == null ? "" : spelling(part));
    }
    add(digest, Long.toString(validFrom));
    return Math.max(1, ByteBuffer.wrap(digest.digest()).getLong() & Long.MAX_VALUE);
  }

  /** No key holds a NUL or an empty text, so parts never run together and null is unlike any. */
  private static void add(MessageDigest digest, String text) {
    digest.update(text.getBytes(UTF_8));
    digest.update((byte) 0);
  }

  private static String spelling(Object part) {
    if (part instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros().toPlainString();
    } else if (part instanceof Instant moment) {
      return Long.toString(Times.micros(moment));
    } else if (part instanceof Double number) {
      // Java releases differ in how they print a double.
      return HexFormat.of().toHexDigits(Double.doubleToLongBits(number));
    }
    return part.toString();
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }
}
