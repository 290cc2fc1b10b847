package dev.starloom.rules;

/** The times from {@code from} up to, but without, {@code to}. */
public record Window(long from, long to) {
  public static final Window ALWAYS = new Window(Times.BEGINNING, Times.END);

  public boolean contains(long time) {
    return from <= time && time < to;
  }

  /** The smallest window that covers both. */
  public Window hull(Window other) {
    return new Window(Math.min(from, other.from), Math.max(to, other.to));
  }
}
