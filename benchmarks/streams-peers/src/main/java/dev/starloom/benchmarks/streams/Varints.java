package dev.starloom.benchmarks.streams;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.avro.io.BinaryData;

/** Writes and reads a short message of Avro's variable-length numbers. */
final class Varints {
  private static final int LONGEST_MESSAGE = 112;

  private final byte[] bytes = new byte[LONGEST_MESSAGE];
  private int length;

  Varints add(long number) {
    length += BinaryData.encodeLong(number, bytes, length);
    return this;
  }

  /** Adds the lowest {@code count} bytes of a number, the highest of them first. */
  Varints addBigEndian(long number, int count) {
    for (int i = count - 1; i >= 0; i--) {
      bytes[length++] = (byte) (number >> (i * Byte.SIZE));
    }
    return this;
  }

  byte[] toBytes() {
    return Arrays.copyOf(bytes, length);
  }

  static long next(ByteBuffer message) {
    long zigzag = 0;
    for (int shift = 0; ; shift += 7) {
      byte part = message.get();
      zigzag |= (part & 0x7fL) << shift;
      if (part >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
  }
}
