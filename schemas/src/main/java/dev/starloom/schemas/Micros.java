package dev.starloom.schemas;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Moments as microseconds since 1970, which is how Avro and the warehouses hold them. */
public final class Micros {
  private Micros() {}

  // ChronoUnit.MICROS.between goes through nanoseconds, which overflow after 292 years.
  public static long of(Instant moment) {
    return moment.getEpochSecond() * 1_000_000 + moment.getNano() / 1_000;
  }

  public static Instant toInstant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
