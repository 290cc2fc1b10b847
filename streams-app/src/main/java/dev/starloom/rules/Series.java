package dev.starloom.rules;

import org.jspecify.annotations.Nullable;

/** Values in the order of their times. The rules see stored state through this alone. */
public interface Series {
  /** A value and its time. */
  record Step(long time, byte[] value) {}

  /** The last step at or before a time. */
  @Nullable Step floor(long time);

  /** The first step at or after a time. */
  @Nullable Step ceiling(long time);

  void put(long time, byte[] value);

  void remove(long time);

  default byte @Nullable [] get(long time) {
    Step step = floor(time);
    return step != null && step.time() == time ? step.value() : null;
  }

  /** The time of the first step after this one, else the end of time. */
  default long after(long time) {
    Step next = ceiling(time + 1);
    return next == null ? Times.END : next.time();
  }
}
