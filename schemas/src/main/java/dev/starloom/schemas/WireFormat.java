package dev.starloom.schemas;

import java.nio.ByteBuffer;

/** Confluent's framing of an Avro body: a zero byte, then the schema's id in four bytes. */
public final class WireFormat {
  public static final int HEADER_BYTES = 5;
  private static final byte MAGIC = 0;

  private WireFormat() {}

  public static byte[] frame(int schemaId, byte[] body) {
    return ByteBuffer.allocate(HEADER_BYTES + body.length)
        .put(MAGIC)
        .putInt(schemaId)
        .put(body)
        .array();
  }

  public static boolean isFramed(byte[] message) {
    return message.length >= HEADER_BYTES && message[0] == MAGIC;
  }

  /** The schema id of a message that {@link #isFramed is framed}. */
  public static int schemaId(byte[] message) {
    return ByteBuffer.wrap(message).getInt(1);
  }
}
