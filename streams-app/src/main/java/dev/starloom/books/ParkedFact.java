package dev.starloom.books;

import dev.starloom.model.Fact;
import dev.starloom.model.FieldColumn;
import dev.starloom.model.Model;
import dev.starloom.rules.JsonText;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A fact in the retry topic. */
public record ParkedFact(
    String table, Map<String, @Nullable Object> key, Instant parkedAt, List<Awaited> waitsFor) {

  /** The oldest that meet a condition, each also with the count of all that do. */
  static String oldest(Model model, Fact fact, String condition, int most) {
    return "SELECT count(*) OVER (), parked_at, parked_for, %1$s FROM %2$s WHERE %3$s ORDER BY parked_at, %1$s LIMIT %4$d"
        .formatted(Sql.keyColumns(fact), Sql.parked(model, fact), condition, most);
  }

  static long count(List<Cells> oldest) {
    return oldest.isEmpty() ? 0 : oldest.get(0).number(0);
  }

  static ParkedFact of(Fact fact, Cells row) {
    return new ParkedFact(
        fact.table(), key(fact, row, 3), row.moment(1), Json.awaited(row.text(2)));
  }

  /** A fact's key, which is in a row's last columns. */
  static Map<String, @Nullable Object> key(Fact fact, Cells row, int from) {
    return JsonText.named(
        fact.rowKey().stream().map(FieldColumn::name).toList(),
        row.values().subList(from, row.values().size()).toArray());
  }
}
