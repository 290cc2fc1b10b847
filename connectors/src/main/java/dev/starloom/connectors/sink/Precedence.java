package dev.starloom.connectors.sink;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * Says when a task's facts should wait for a backlog of dimension rows, whichever task loads those.
 * A fact that overtakes its rows is written three times, and keeps all others from their short cut.
 */
final class Precedence {
  /** How soon a task that waits must be called again. */
  static final Duration LOOK = Duration.ofMillis(50);

  /** So many records are a backlog. */
  static final int BACKLOG = 5000;

  /** The task that has the rows may be stuck. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private Map<TopicPartition, Long> awaited = Map.of();
  private long progress = -1;
  private Instant deadline = Instant.EPOCH;

  /**
   * @param ends of the dimensions' partitions. Rows that come later do not prolong the wait.
   */
  void await(Map<TopicPartition, Long> ends) {
    awaited = ends;
  }

  /** Ends the wait once less than a backlog is left, or the loading has stood still. */
  void look(Map<TopicPartition, Position> positions, Instant now) {
    long loaded = 0;
    long left = 0;
    for (Map.Entry<TopicPartition, Long> end : awaited.entrySet()) {
      Position position = positions.get(end.getKey());
      long next = position == null ? 0 : position.nextOffset();
      loaded += next;
      left += Math.max(0, end.getValue() - next);
    }
    if (loaded != progress) {
      progress = loaded;
      deadline = now.plus(PATIENCE);
    }
    if (left < BACKLOG || now.isAfter(deadline)) {
      awaited = Map.of();
    }
  }

  boolean factsWait() {
    return !awaited.isEmpty();
  }
}
