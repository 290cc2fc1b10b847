package dev.starloom.connectors.sink;

import static java.util.Objects.requireNonNull;

import dev.starloom.connectors.PluginVersion;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;
import org.jspecify.annotations.Nullable;

/** Loads a model's output topics into its warehouse. {@link SinkConfig} has its settings. */
public final class WarehouseSinkConnector extends SinkConnector {
  private Map<String, String> settings = Map.of();

  @Override
  public String version() {
    return PluginVersion.get();
  }

  @Override
  public ConfigDef config() {
    return SinkConfig.DEFINITION;
  }

  @Override
  public void start(Map<String, String> settings) {
    this.settings = settings;
  }

  @Override
  public Class<? extends Task> taskClass() {
    return WarehouseSinkTask.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    int allowed = new SinkConfig(settings).address().dialect().maxTasks();
    return Collections.nCopies(Math.min(maxTasks, allowed), settings);
  }

  /** Moves the offsets in the warehouse, where they count. Null means from the start. */
  @Override
  public boolean alterOffsets(
      Map<String, String> settings, Map<TopicPartition, @Nullable Long> offsets) {
    SinkConfig config = new SinkConfig(settings);
    try (Topics topics = new ClusterTopics(config.kafka());
        Session session = Session.open(config.address(), false)) {
      alter(session, config.star(), topics, offsets);
    }
    return true;
  }

  static void alter(
      Session session, Star star, Topics topics, Map<TopicPartition, @Nullable Long> offsets) {
    List<TopicPartition> moved =
        offsets.keySet().stream().filter(partition -> offsets.get(partition) != null).toList();
    Map<TopicPartition, Position> positions = new HashMap<>();
    topics
        .describe(moved)
        .forEach(
            (partition, log) ->
                positions.put(
                    partition,
                    new Position(log.topicId(), requireNonNull(offsets.get(partition)))));
    Migration.apply(session, star.tables());
    Offsets stored = new Offsets(session);
    stored.forget(offsets.keySet());
    stored.claim(positions, star, UUID.randomUUID());
    session.commit();
  }

  @Override
  public void stop() {
    // Only the tasks hold connections.
  }
}
