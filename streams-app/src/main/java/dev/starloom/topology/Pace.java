package dev.starloom.topology;

import java.time.Duration;

/**
 * Says when a stream thread may commit ahead of its interval. Under backlog, small transactions
 * cost more than the records in them, here and in the sink. A backlog is told by the share of its
 * time that the thread works, since a count of records would take a slow machine for a quiet one.
 * All times are those of {@link System#nanoTime}.
 */
final class Pace {
  private static final long IDLE_AFTER = Duration.ofMillis(15).toNanos();
  private static final long IDLE_INTERVAL = Duration.ofMillis(100).toNanos();
  private static final long TRICKLE_INTERVAL = Duration.ofMillis(250).toNanos();

  /** A thread that works less than one part in this many is keeping up. */
  private static final int TRICKLE_SHARE = 5;

  private long committedAt;
  private long workedAt;
  private long work;

  Pace(long now) {
    committedAt = now;
    workedAt = now;
  }

  void worked(long start, long end) {
    work += end - start;
    workedAt = end;
  }

  boolean hasTimeToCommit(long now) {
    long open = now - committedAt;
    return (now - workedAt >= IDLE_AFTER && open >= IDLE_INTERVAL)
        || (open >= TRICKLE_INTERVAL && work < open / TRICKLE_SHARE);
  }

  void committing(long now) {
    committedAt = now;
    work = 0;
  }
}
