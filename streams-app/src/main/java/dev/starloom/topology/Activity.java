package dev.starloom.topology;

import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/**
 * Counts what an instance's tasks do, also in transactions that are then aborted. The sensors of
 * Kafka Streams would start again whenever a task moved or a thread was replaced.
 */
public final class Activity {
  private static final String SETTING = "starloom.activity";

  private final LongAdder records = new LongAdder();
  private final Map<String, LongAdder> restated = new ConcurrentHashMap<>();

  /** Has the tasks of the Kafka Streams that gets these settings count here. */
  public void addTo(Properties settings) {
    settings.put(SETTING, this);
  }

  static Activity in(Map<String, Object> settings) {
    return settings.get(SETTING) instanceof Activity given ? given : new Activity();
  }

  /** Source records and inner messages. */
  public long records() {
    return records.sum();
  }

  /** The rows of a fact that changed because a member or a looked-up row did. */
  public long restated(String fact) {
    return counter(fact).sum();
  }

  void countRecord() {
    records.increment();
  }

  void countRestated(String fact) {
    counter(fact).increment();
  }

  private LongAdder counter(String fact) {
    return restated.computeIfAbsent(fact, name -> new LongAdder());
  }
}
