package dev.starloom.connectors.sink;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Judges users' SQL by DuckDB's own parse tree. A read-only transaction is not enough there: it
 * lets COPY overwrite the database's file, and table functions change the whole database.
 */
final class DuckDbQueries {
  private static final Pattern EXPLAIN = Pattern.compile("(?i)^\\s*EXPLAIN\\s+(ANALY[SZ]E\\s+)?");
  private static final Pattern HARMLESS_TABLE_FUNCTION =
      Pattern.compile(
          "(?i)range|generate_series|unnest|repeat|repeat_row|json_each|json_tree|histogram"
              + "|pg_timezone_names|(duckdb|pragma)_\\w+");

  private DuckDbQueries() {}

  static Optional<String> objection(Session session, String sql) {
    String query = Sql.text(EXPLAIN.matcher(sql).replaceFirst(""));
    JsonNode tree =
        session
            .query(
                "SELECT CAST(json_serialize_sql(" + query + ") AS TEXT)",
                row -> Json.read(row.getString(1), JsonNode.class))
            .get(0);
    if (tree.path("error_type").asText().equals("parser")) {
      return Optional.of(tree.path("error_message").asText());
    }
    if (tree.path("statements").size() != 1) {
      return Optional.of(Snapshot.NOT_ONE_QUERY);
    }
    return tree.findValues("function").stream()
        .map(function -> function.path("function_name").asText())
        .filter(name -> !HARMLESS_TABLE_FUNCTION.matcher(name).matches())
        .findFirst()
        .map(name -> "it calls " + name + "(), and a query may read only the warehouse.");
  }
}
