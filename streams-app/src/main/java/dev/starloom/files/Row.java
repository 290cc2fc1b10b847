package dev.starloom.files;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A row of a table, before the header has named its cells.
 *
 * @param cells each a String (empty for an empty cell), a Boolean, a {@link Numeral} or a {@link
 *     Formula}
 * @param fault the record that stands for a row that could not be split into cells
 */
record Row(long line, List<?> cells, @Nullable FileRecord fault) {

  /** A number of a workbook, spelled as in JSON. */
  record Numeral(String digits) {
    @Override
    public String toString() {
      return digits;
    }
  }

  /** A formula that was saved without its result. */
  record Formula(String text) {
    @Override
    public String toString() {
      return "=" + text;
    }
  }

  Row(long line, List<?> cells) {
    this(line, cells, null);
  }

  static Row faulty(FileRecord fault) {
    return new Row(fault.line(), List.of(), fault);
  }

  /** The number of cells up to the last that shows anything. */
  int width() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).toString().isBlank()) {
      width--;
    }
    return width;
  }

  boolean isEmpty() {
    return fault == null && width() == 0;
  }

  /** The cells as names of columns. Spreadsheets also pad with no-break spaces. */
  List<String> names() {
    return cells.stream()
        .limit(width())
        .map(cell -> cell.toString().replace('\u00a0', ' ').replace("\ufeff", "").strip())
        .toList();
  }

  String text() {
    return cells.stream().map(Object::toString).collect(Collectors.joining(","));
  }
}
