package dev.starloom.connectors.sink;

import static java.util.Objects.requireNonNull;

import dev.starloom.connectors.PluginVersion;
import dev.starloom.connectors.RegistrySettings;
import dev.starloom.schemas.HttpSchemaRegistry;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;

/** Hands Connect's calls to a {@link Feed}. */
public final class WarehouseSinkTask extends SinkTask {
  private @Nullable HttpSchemaRegistry registry;
  private @Nullable Topics topics;
  private @Nullable Feed feed;

  @Override
  public String version() {
    return PluginVersion.get();
  }

  @Override
  public void start(Map<String, String> settings) {
    SinkConfig config = new SinkConfig(settings);
    Address address = config.address();
    registry = RegistrySettings.client(config);
    topics = new ClusterTopics(config.kafka());
    feed =
        new Feed(
            () -> Session.open(address, false),
            config.star(),
            topics,
            registry,
            context,
            InstantSource.system());
  }

  @Override
  public void open(Collection<TopicPartition> partitions) {
    requireNonNull(feed).open(partitions);
  }

  @Override
  public void put(Collection<SinkRecord> records) {
    requireNonNull(feed).put(records);
  }

  /** The group's offsets only show the lag to Kafka's tools. Tasks resume from the warehouse's. */
  @Override
  public Map<TopicPartition, OffsetAndMetadata> preCommit(
      Map<TopicPartition, OffsetAndMetadata> consumed) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    requireNonNull(feed)
        .committed()
        .forEach((partition, next) -> offsets.put(partition, new OffsetAndMetadata(next)));
    offsets.keySet().retainAll(consumed.keySet());
    return offsets;
  }

  @Override
  public void close(Collection<TopicPartition> partitions) {
    requireNonNull(feed).revoke(partitions);
  }

  @Override
  public void stop() {
    if (feed != null) {
      feed.close();
    }
    if (topics != null) {
      topics.close();
    }
    if (registry != null) {
      registry.close();
    }
  }
}
