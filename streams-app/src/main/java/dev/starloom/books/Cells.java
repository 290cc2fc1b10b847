package dev.starloom.books;

import static java.util.Objects.requireNonNull;

import dev.starloom.service.Rows;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of a result, by position. */
record Cells(List<@Nullable Object> values) {
  static List<Cells> of(Rows rows) {
    return rows.values().stream().map(Cells::new).toList();
  }

  String text(int column) {
    return requireNonNull(optionalText(column));
  }

  @Nullable String optionalText(int column) {
    return (String) values.get(column);
  }

  long number(int column) {
    return ((Number) requireNonNull(values.get(column))).longValue();
  }

  Instant moment(int column) {
    return requireNonNull(optionalMoment(column));
  }

  @Nullable Instant optionalMoment(int column) {
    return (Instant) values.get(column);
  }
}
