package dev.starloom.topology;

import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A run of one partition's records, which passes through Kafka Streams as the header of a single
 * record. It exists only on the heap, so no producer can write one. {@link Bundler} makes them.
 */
record Bundle(List<Incoming> records) implements Header {
  private static final String NAME = "starloom.bundle";

  /** Null for the headers of an ordinary record. */
  static @Nullable Bundle in(Headers headers) {
    return headers.lastHeader(NAME) instanceof Bundle bundle ? bundle : null;
  }

  @Override
  public String key() {
    return NAME;
  }

  @Override
  public byte[] value() {
    return new byte[0];
  }
}
