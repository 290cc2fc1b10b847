package dev.starloom.connectors.avro;

import static java.util.Objects.requireNonNull;

import dev.starloom.connectors.PluginVersion;
import dev.starloom.connectors.RegistrySettings;
import dev.starloom.schemas.AvroSchemas;
import dev.starloom.schemas.HttpSchemaRegistry;
import dev.starloom.schemas.SchemaRegistry;
import dev.starloom.schemas.WireFormat;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/** Reads the keys and values of Starloom's output topics as Connect structs. It does not write. */
public final class AvroConverter implements Converter, Versioned {
  private static final String TIMESTAMPS = "timestamps";
  private static final String TEXT = "text";
  private static final ConfigDef DEFINITION =
      RegistrySettings.definition()
          .define(
              TIMESTAMPS,
              ConfigDef.Type.STRING,
              TEXT,
              ConfigDef.ValidString.in(TEXT, "millis"),
              Importance.MEDIUM,
              "text: ISO 8601 strings with every digit, typed as Debezium's ZonedTimestamp."
                  + " millis: Connect's own Timestamp, which drops the microseconds.");

  private final Map<Integer, StructReader> readers = new HashMap<>();
  private @Nullable SchemaRegistry registry;
  private boolean timestampsAsText;

  @Override
  public void configure(Map<String, ?> settings, boolean isKey) {
    var config = new AbstractConfig(DEFINITION, settings, false);
    configure(RegistrySettings.client(config), config.getString(TIMESTAMPS).equals(TEXT));
  }

  void configure(SchemaRegistry registry, boolean timestampsAsText) {
    this.registry = registry;
    this.timestampsAsText = timestampsAsText;
  }

  @Override
  public SchemaAndValue toConnectData(String topic, byte @Nullable [] message) {
    if (message == null) {
      return SchemaAndValue.NULL;
    }
    if (!WireFormat.isFramed(message)) {
      throw new DataException("A record of " + topic + " is not in the Confluent wire format.");
    }
    try {
      return readers.computeIfAbsent(WireFormat.schemaId(message), this::readerOf).read(message);
    } catch (IllegalArgumentException e) {
      throw new DataException("Cannot read a record of " + topic + ": " + e.getMessage() + ".", e);
    }
  }

  @Override
  public byte[] fromConnectData(String topic, Schema schema, Object value) {
    throw new DataException("Starloom's converter only reads. Use it with sink connectors.");
  }

  @Override
  public ConfigDef config() {
    return DEFINITION;
  }

  @Override
  public String version() {
    return PluginVersion.get();
  }

  @Override
  public void close() {
    if (registry instanceof HttpSchemaRegistry client) {
      client.close();
    }
  }

  private StructReader readerOf(int id) {
    return new StructReader(AvroSchemas.ofOutput(requireNonNull(registry), id), timestampsAsText);
  }
}
