package dev.starloom.draft;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The links that become lookups: a dimension's to other dimensions, which flatten a snowflake, and
 * a line's to the header that has its date.
 */
final class Lookups {
  /** A line whose header is missing has no row, so nearly all must have one. */
  private static final double NEARLY_ALL = 0.98;

  private final Star star;
  private final Map<Sample, Map<String, Link>> bySource = new HashMap<>();

  Lookups(List<Sample> samples, Star star) {
    this.star = star;
    for (Sample sample : samples) {
      Map<String, Link> lookups = new LinkedHashMap<>();
      bySource.put(sample, lookups);
      Names names = new Names(40);
      for (Link link : star.links(sample.shape())) {
        boolean wanted =
            star.isFact(sample)
                ? lookups.isEmpty() && isHeader(sample, link)
                : !star.isFact(link.target());
        if (wanted && !reaches(link.target(), sample)) {
          String name = names.take(link.role());
          // A lookup would hide an own field of its name.
          while (sample.shape().has(name)) {
            name = names.take(link.role() + "_row");
          }
          lookups.put(name, link);
        }
      }
    }
  }

  private boolean isHeader(Sample lines, Link link) {
    Sample header = link.target();
    Field by = link.by().get(0);
    return star.isFact(header)
        && lines.eventTime() == null
        && header.eventTime() != null
        && header.key().fields().equals(link.key())
        && by.isComplete()
        && by.values.shareIn(link.key().get(0).values) >= NEARLY_ALL;
  }

  private boolean reaches(Sample start, Sample goal) {
    Set<Sample> seen = new HashSet<>();
    Deque<Sample> pending = new ArrayDeque<>(List.of(start));
    while (!pending.isEmpty()) {
      Sample next = pending.pop();
      if (seen.add(next)) {
        of(next).values().forEach(link -> pending.push(link.target()));
      }
    }
    return seen.contains(goal);
  }

  /** A source's lookups by name. */
  Map<String, Link> of(Sample source) {
    return bySource.getOrDefault(source, Map.of());
  }

  boolean isLookedUp(Sample source) {
    return bySource.values().stream()
        .flatMap(lookups -> lookups.values().stream())
        .anyMatch(link -> link.target().equals(source));
  }
}
