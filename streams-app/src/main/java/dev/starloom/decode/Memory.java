package dev.starloom.decode;

import org.jspecify.annotations.Nullable;

/** What a decoder remembers of one partition of one source. It is committed with the records. */
public interface Memory {
  byte @Nullable [] get(byte[] key);

  void put(byte[] key, byte[] value);
}
