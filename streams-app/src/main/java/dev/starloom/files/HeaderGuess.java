package dev.starloom.files;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The likeliest header among a table's first rows, which may start with a title.
 *
 * @param matches how many of the expected fields it names
 * @param alike how many rows have as many cells as it has, if that is more than one
 */
record HeaderGuess(Row row, long matches, long alike) {

  /** Orders the readings of one file, by separator or by sheet, from worst to best. */
  static final Comparator<HeaderGuess> BY_FIT =
      Comparator.comparingLong(HeaderGuess::matches)
          .thenComparingLong(guess -> guess.matches > 0 ? 0 : guess.alike)
          .thenComparingInt(guess -> guess.matches > 0 ? 0 : guess.row.width());

  /** Null if there are no rows. None of them may be empty. */
  static @Nullable HeaderGuess among(List<Row> rows, Set<String> expected) {
    if (rows.isEmpty()) {
      return null;
    }
    Row best = firstOfFullWidth(rows);
    long most = 0;
    for (Row row : rows) {
      long matches = expectedIn(row, expected);
      // A title may be the name of a field, but is narrower than the header below it.
      boolean belowTitle = matches == most && most > 0 && best.width() == 1 && row.width() > 1;
      if (matches > most || belowTitle) {
        best = row;
        most = matches;
      }
    }
    int cells = best.cells().size();
    long alike = rows.stream().filter(row -> cells > 1 && row.cells().size() == cells).count();
    return new HeaderGuess(best, most, alike);
  }

  private static long expectedIn(Row row, Set<String> expected) {
    return row.names().stream()
        .map(name -> name.toLowerCase(Locale.ROOT))
        .filter(expected::contains)
        .distinct()
        .count();
  }

  private static Row firstOfFullWidth(List<Row> rows) {
    int[] widths = rows.stream().skip(rows.size() / 2).mapToInt(Row::width).sorted().toArray();
    int usual = widths[widths.length / 2];
    return rows.stream().filter(row -> row.width() >= usual).findFirst().orElseThrow();
  }
}
