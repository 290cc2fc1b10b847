package dev.starloom.schemas;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Writes rows as the keys and values of one output topic. It serves one thread. */
public final class RowWriter {
  private final ColumnSpec.Type[] keyTypes;
  private final ColumnSpec.Type[] valueTypes;
  private final int keyId;
  private final int valueId;
  private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
  private final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(buffer, null);

  /** Registers the topic's two schemas. */
  public RowWriter(
      SchemaRegistry registry, String topic, List<ColumnSpec> key, List<ColumnSpec> value) {
    keyTypes = key.stream().map(ColumnSpec::type).toArray(ColumnSpec.Type[]::new);
    valueTypes = value.stream().map(ColumnSpec::type).toArray(ColumnSpec.Type[]::new);
    keyId = registry.register(topic + "-key", AvroSchemas.key(topic, key));
    valueId = registry.register(topic + "-value", AvroSchemas.value(topic, value));
  }

  public RowWriter(SchemaRegistry registry, TableSpec table) {
    this(registry, table.topic(), table.keyColumns(), table.columns());
  }

  /** The framed key. Its values are the first of {@code row}; any others are left out. */
  public byte[] key(@Nullable Object... row) {
    return write(keyId, keyTypes, row, false);
  }

  /** The framed value. */
  public byte[] value(@Nullable Object... row) {
    return write(valueId, valueTypes, row, true);
  }

  private byte[] write(int id, ColumnSpec.Type[] types, @Nullable Object[] row, boolean optional) {
    buffer.reset();
    try {
      for (int i = 0; i < types.length; i++) {
        Object value = row[i];
        if (optional) {
          encoder.writeIndex(value == null ? 0 : 1);
        }
        if (value != null || !optional) {
          write(types[i], Objects.requireNonNull(value, "a part of a key"));
        }
      }
      encoder.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return WireFormat.frame(id, buffer.toByteArray());
  }

  private void write(ColumnSpec.Type type, Object value) throws IOException {
    switch (type) {
      case STRING -> encoder.writeString((String) value);
      case INT -> encoder.writeInt((Integer) value);
      case LONG -> encoder.writeLong((Long) value);
      case DOUBLE -> encoder.writeDouble((Double) value);
      case BOOLEAN -> encoder.writeBoolean((Boolean) value);
      case DATE -> encoder.writeInt((int) ((LocalDate) value).toEpochDay());
      case TIMESTAMP -> encoder.writeLong(Micros.of((Instant) value));
      case DECIMAL -> encoder.writeBytes(((BigDecimal) value).unscaledValue().toByteArray());
    }
  }
}
