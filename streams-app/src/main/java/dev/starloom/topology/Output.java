package dev.starloom.topology;

import dev.starloom.schemas.RowWriter;
import dev.starloom.schemas.SchemaRegistry;
import dev.starloom.schemas.TableSpec;
import org.jspecify.annotations.Nullable;

/** One output topic, as one task writes to it. */
final class Output {
  /** The fingerprint of no row at all. */
  static final long NOTHING = 0;

  private final Outbox outbox;
  private final String topic;
  private final RowWriter writer;

  Output(Outbox outbox, String topic, RowWriter writer) {
    this.outbox = outbox;
    this.topic = topic;
    this.writer = writer;
  }

  Output(Outbox outbox, SchemaRegistry registry, TableSpec table) {
    this(outbox, table.topic(), new RowWriter(registry, table));
  }

  /** Emits a row, whose first values are its key. */
  void put(@Nullable Object... row) {
    outbox.send(topic, writer.key(row), writer.value(row));
  }

  /** Emits a row unless it is the one with this fingerprint, and returns its own. */
  long putIfChanged(long last, @Nullable Object[] row) {
    byte[] value = writer.value(row);
    long fingerprint = Fingerprints.ofRow(value);
    if (fingerprint != last) {
      outbox.send(topic, writer.key(row), value);
    }
    return fingerprint;
  }

  void delete(@Nullable Object... key) {
    outbox.send(topic, writer.key(key), null);
  }
}
