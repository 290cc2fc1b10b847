package dev.starloom.rules;

import java.time.Instant;

/** Record and event times, as microseconds since 1970 in UTC. */
public final class Times {
  /** 1900-01-01, where every first version starts. */
  public static final long BEGINNING = micros(Instant.parse("1900-01-01T00:00:00Z"));

  /** 9999-12-31, where every last version ends. */
  public static final long END = micros(Instant.parse("9999-12-31T00:00:00Z"));

  /** The last moment that a version covers. */
  public static final long LATEST = END - 1;

  static final long DAY = 86_400_000_000L;

  private Times() {}

  public static long micros(Instant moment) {
    return moment.getEpochSecond() * 1_000_000 + moment.getNano() / 1_000;
  }

  public static Instant instant(long micros) {
    return Instant.ofEpochSecond(
        Math.floorDiv(micros, 1_000_000), Math.floorMod(micros, 1_000_000) * 1_000L);
  }
}
