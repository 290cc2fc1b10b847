package dev.starloom.rules;

import static java.util.Objects.requireNonNull;

import dev.starloom.rules.Series.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * A looked-up row as a dimension sees it: as of each moment, its first values covering all before.
 */
public final class LookedUpHistory {
  private LookedUpHistory() {}

  /** Adds a record, and returns the part of the row's timeline that it may have changed. */
  public static Replacement add(RecordLog log, Reading reading, Origin origin) {
    long firstBefore = log.firstValuesFrom(Times.BEGINNING, false);
    long time = log.add(reading, origin).time();
    long first = log.firstValuesFrom(Times.BEGINNING, false);
    if (first == Times.END) {
      return Replacement.always(Sighting.MISSING.bare());
    }
    long lead = firstBefore == Times.END ? first : Math.max(first, firstBefore);
    Window window =
        new Window(time <= lead ? Times.BEGINNING : time, log.slots().after(Math.max(time, lead)));
    List<Step> steps = new ArrayList<>();
    for (long at = window.from(); at < window.to(); at = log.slots().after(Math.max(at, first))) {
      steps.add(
          new Step(at, Sighting.row(requireNonNull(log.winnerAt(Math.max(at, first))).body())));
    }
    return new Replacement(window, steps);
  }
}
