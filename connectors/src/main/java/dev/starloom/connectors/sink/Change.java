package dev.starloom.connectors.sink;

import dev.starloom.schemas.TableSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one record says about one row.
 *
 * @param row a value for each of the table's columns; of a tombstone, only the key's
 */
record Change(@Nullable Object[] row, boolean tombstone) {

  /** Some of the values, for a message: "order_id = 7, line = 1". */
  String describe(TableSpec table, List<String> columns) {
    return Sql.join(", ", columns, column -> column + " = " + row[table.indexOf(column)]);
  }
}
