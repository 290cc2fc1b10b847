package dev.starloom.decode;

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
  String payload(byte @Nullable [] key, byte @Nullable [] value);
}
