package dev.starloom.rules;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A decoded record, or a record nested in one, before any type has read it. A value is null, a
 * String, a Boolean, an {@link Exact}, a {@link Unreadable}, a nested {@code Fields}, or a List of
 * these. Names are in lower case, and of two fields with one name the later counts.
 */
public final class Fields {
  private String[] names = new String[12];
  private @Nullable Object[] values = new Object[12];
  private int size;

  /**
   * A number, date or moment in its standard spelling, from a format that tells them from text. The
   * source's {@code decimal_mark} does not apply to it.
   */
  public record Exact(String text) {}

  /**
   * A value that fits no type, such as NaN. It spoils a record only for targets that take it.
   *
   * @param why completes the sentence "TEXT in FIELD ...", such as "is not a number"
   */
  public record Unreadable(String text, String why) {}

  /** The text of a single value; null for null, an object or an array. */
  public static @Nullable String textOf(@Nullable Object value) {
    if (value instanceof Exact exact) {
      return exact.text();
    } else if (value instanceof Unreadable unreadable) {
      return unreadable.text();
    }
    return value instanceof String || value instanceof Boolean ? value.toString() : null;
  }

  public Fields add(String name, @Nullable Object value) {
    if (size == names.length) {
      names = Arrays.copyOf(names, size * 2);
      values = Arrays.copyOf(values, size * 2);
    }
    names[size] = name.toLowerCase(Locale.ROOT);
    values[size++] = value;
    return this;
  }

  public int size() {
    return size;
  }

  public String name(int index) {
    return names[index];
  }

  public @Nullable Object value(int index) {
    return values[index];
  }

  /** The position of the field with this lower-case name, or -1. */
  public int indexOf(String name) {
    int index = size - 1;
    while (index >= 0 && !names[index].equals(name)) {
      index--;
    }
    return index;
  }

  /** The value of the field with this lower-case name; null if there is none. */
  public @Nullable Object get(String name) {
    int index = indexOf(name);
    return index < 0 ? null : values[index];
  }
}
