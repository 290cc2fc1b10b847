package dev.starloom.connectors.sink;

import dev.starloom.schemas.TableSpec;
import java.util.Objects;
import java.util.function.Function;

/** Two different versions whose surrogate keys hash alike. */
final class Collision {
  private Collision() {}

  /** Refuses two rows of one key unless they are the same version. */
  static void check(TableSpec table, Change first, Change second) {
    for (String column : table.identity()) {
      int index = table.indexOf(column);
      if (!Objects.equals(first.row()[index], second.row()[index])) {
        throw of(
            table,
            Objects.toString(first.row()[table.indexOf(table.key().get(0))]),
            first.describe(table, table.identity()),
            second.describe(table, table.identity()));
      }
    }
  }

  /** The SQL for a version's description, given the SQL for each of its columns. */
  static String memberSql(TableSpec table, Function<String, String> columns) {
    return Sql.join(
        " || ', ' || ",
        table.identity(),
        column ->
            "%s || coalesce(CAST(%s AS TEXT), 'null')"
                .formatted(Sql.text(column + " = "), columns.apply(column)));
  }

  static WarehouseException of(TableSpec table, String key, String first, String second) {
    return WarehouseException.mismatch(
        ("Surrogate key collision in %s: (%s) and (%s) both hash to %s. No row was overwritten."
                + " The dimension's name is part of the hash, so give \"%s\" a new name in the"
                + " model and replay.")
            .formatted(table.name(), first, second, key, table.target()));
  }
}
