package dev.starloom.model;

import org.jspecify.annotations.Nullable;

/**
 * A described property of a member.
 *
 * @param scd the slowly changing dimension type: 0, 1, 2, 3 or 6
 * @param fallback the model's {@code default}, already a value of the type
 */
public record Attribute(String name, Type type, int scd, @Nullable Object fallback) {

  /** Whether a change of this attribute starts a new version. */
  public boolean isTracked() {
    return scd == 2 || scd == 6;
  }

  /** The second column of a type 3 or type 6 attribute. */
  public @Nullable Column companion() {
    return switch (scd) {
      case 3 -> new Column("previous_" + name, type);
      case 6 -> new Column("current_" + name, type);
      default -> null;
    };
  }
}
