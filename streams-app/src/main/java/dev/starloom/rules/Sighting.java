package dev.starloom.rules;

import org.jspecify.annotations.Nullable;

/**
 * What a task has heard from a row's owner about one moment: the values of a published timeline.
 */
public enum Sighting {
  /** The owner has not said yet. */
  UNHEARD,
  /** There is no such row, or it is deleted, or the member is not real. */
  MISSING,
  /** The member is not real, and has an inferred row. */
  INFERRED,
  /** There is a row. Its packed values follow. */
  PRESENT;

  private static final Sighting[] BY_TAG = values();

  public static Sighting of(byte[] value) {
    return value.length == 0 ? UNHEARD : BY_TAG[value[0]];
  }

  /** The timeline's value for a row with these packed values, or with null for a missing one. */
  public static byte[] row(byte @Nullable [] body) {
    return body == null
        ? MISSING.bare()
        : new Packer(body.length + 1).tag(PRESENT.ordinal()).raw(body).toBytes();
  }

  static @Nullable Object[] valuesOf(byte[] present, int count) {
    Unpacker in = new Unpacker(present);
    in.tag();
    return in.values(count);
  }

  /** The timeline's value, for a sighting without values. */
  public byte[] bare() {
    return new byte[] {(byte) ordinal()};
  }
}
