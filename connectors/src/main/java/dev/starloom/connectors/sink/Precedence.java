package dev.starloom.connectors.sink;

import java.time.Duration;
import java.time.Instant;
import java.util.function.LongSupplier;

/**
 * Says when a task's facts should wait for dimension rows, since a fact that overtakes its rows is
 * written three times. Each wait is bounded: the rows may never come.
 */
final class Precedence {
  /** How soon a task that waits must be called again. */
  static final Duration LOOK = Duration.ofMillis(50);

  private static final int BACKLOG = 5000;
  private static final int MOST_POLLS = 20;
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private int polls;

  /** While the task waits for held facts to be released, how many there were at the last mark. */
  private long held;

  private Instant deadline = Instant.EPOCH;
  private boolean inVain;

  /** Notes how many dimension rows a poll had. */
  void polled(long dimensionRows) {
    polls = polls < MOST_POLLS && dimensionRows >= BACKLOG ? polls + 1 : 0;
  }

  /** Notes how many of a batch's facts had to be held, as when another task has their rows. */
  void loaded(long newlyHeld, Instant now) {
    inVain &= newlyHeld > 0;
    if (newlyHeld >= BACKLOG && !inVain) {
      held = Long.MAX_VALUE;
      deadline = now.plus(PATIENCE);
    }
  }

  /** Ends the wait for held facts once they are released, or no longer shrink by a twentieth. */
  void look(LongSupplier allHeld, Instant now) {
    if (held == 0) {
      return;
    }
    long left = allHeld.getAsLong();
    if (left < held - held / 20) {
      held = left;
      deadline = now.plus(PATIENCE);
    } else if (now.isAfter(deadline)) {
      held = 0;
      inVain = true;
    }
  }

  boolean factsWait() {
    return polls > 0 || held > 0;
  }
}
