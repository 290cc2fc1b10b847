package dev.starloom.files;

import dev.starloom.model.Limits;

/** The limit on how far packed data may expand. */
final class Expansion {
  private Expansion() {}

  static void check(String file, long packed, long unpacked) {
    if (unpacked > Limits.FREE_EXPANSION_BYTES && unpacked / Limits.EXPANSION_RATIO > packed) {
      throw new FileRefused(
          file,
          ("it expands to more than %d times its size, which is the limit. If it is sound, unpack"
                  + " it or save it as CSV, and load that.")
              .formatted(Limits.EXPANSION_RATIO));
    }
  }
}
