package dev.starloom.metrics;

import java.util.function.LongSupplier;

/**
 * How long a {@code wait} takes. The age of a table's last batch would not do: it cannot tell a
 * quiet source from a stalled service, and misses a restatement that is still under way.
 */
final class Freshness {
  private final LongSupplier nanoTime;
  private boolean behind;
  private long behindSince;
  private long lastNanos;

  Freshness(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** Returns once the warehouse has caught up. If it throws instead, the time keeps running. */
  double probe(Runnable awaitCaughtUp) {
    begin();
    awaitCaughtUp.run();
    end();
    return seconds();
  }

  /** That of the last probe, or of the present one once it has taken longer. */
  synchronized double seconds() {
    return Math.max(lastNanos, behind ? nanoTime.getAsLong() - behindSince : 0) / 1e9;
  }

  private synchronized void begin() {
    if (!behind) {
      behind = true;
      behindSince = nanoTime.getAsLong();
    }
  }

  private synchronized void end() {
    behind = false;
    lastNanos = nanoTime.getAsLong() - behindSince;
  }
}
