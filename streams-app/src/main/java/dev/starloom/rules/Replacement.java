package dev.starloom.rules;

import dev.starloom.rules.Series.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** New steps for one window of a timeline. The first is at the window's start. */
public record Replacement(Window window, List<Step> steps) {

  public static Replacement always(byte[] value) {
    return new Replacement(Window.ALWAYS, List.of(new Step(Times.BEGINNING, value)));
  }

  public static Replacement unpack(Unpacker in) {
    Step[] steps = new Step[in.count()];
    for (int i = 0; i < steps.length; i++) {
      steps[i] = new Step(in.fixed(), in.bytes());
    }
    return new Replacement(new Window(steps[0].time(), in.fixed()), List.of(steps));
  }

  public Packer pack(Packer out) {
    out.number(steps.size());
    steps.forEach(step -> out.fixed(step.time()).bytes(step.value()));
    return out.fixed(window.to());
  }

  /** Applies it, and returns the window that changed; null if nothing did. */
  public @Nullable Window applyTo(Timeline timeline) {
    return timeline.replace(window, steps);
  }
}
