package dev.starloom.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.rules.InvalidRecord;
import dev.starloom.rules.Received;
import org.jspecify.annotations.Nullable;

/** Decodes the records of one source. It serves one thread. */
public interface Decoder {

  /** Returns null if the record adds nothing, as the tombstone after a database's delete. */
  @Nullable Received decode(
      byte @Nullable [] key, byte @Nullable [] value, long timestampMicros, Memory memory)
      throws InvalidRecord;

  /** The record as received, for {@code audit_rejects}. */
  default String payload(byte @Nullable [] key, byte @Nullable [] value) {
    if (value == null) {
      return key == null
          ? "A tombstone without a key"
          : "A tombstone with the key " + new String(key, UTF_8);
    }
    return new String(value, UTF_8);
  }
}
