package dev.starloom.connectors.sink;

import dev.starloom.schemas.ColumnSpec;
import dev.starloom.schemas.TableSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table as the sink made it. It is stored as JSON, to tell our columns from the user's and to
 * judge a changed model.
 *
 * @param columns each column's SQL type, in order
 * @param identity of a dimension, the columns behind its key
 */
record Layout(
    Map<String, String> columns,
    List<String> key,
    List<String> identity,
    @Nullable String hashColumn) {

  static Layout of(TableSpec table) {
    Map<String, String> columns = types(table.columns());
    if (table.hashColumn() != null) {
      columns.put(table.hashColumn(), "BIGINT");
    }
    columns.put(Star.BATCH_ID, "UUID");
    return new Layout(columns, table.key(), table.identity(), table.hashColumn());
  }

  static Layout ofHeld(TableSpec fact) {
    return new Layout(types(fact.columns()), fact.key(), List.of(), null);
  }

  /** This layout with the columns that only {@code earlier} has: columns are never dropped. */
  Layout after(Layout earlier) {
    Map<String, String> all = new LinkedHashMap<>(earlier.columns);
    all.putAll(columns);
    return new Layout(all, key, identity, hashColumn);
  }

  /** The inside of a CREATE TABLE. */
  String definition(Dialect dialect) {
    List<String> parts = new ArrayList<>();
    columns.forEach(
        (name, type) ->
            parts.add(Sql.name(name) + " " + type + (key.contains(name) ? " NOT NULL" : "")));
    if (dialect.isIndexed()) {
      parts.add("PRIMARY KEY (" + Sql.join(", ", key, Sql::name) + ")");
      if (hashColumn != null) {
        parts.add("UNIQUE (" + Sql.name(hashColumn) + ")");
      }
    }
    return String.join(", ", parts);
  }

  private static Map<String, String> types(List<ColumnSpec> columns) {
    Map<String, String> types = new LinkedHashMap<>();
    columns.forEach(column -> types.put(column.name(), Sql.type(column)));
    return types;
  }
}
