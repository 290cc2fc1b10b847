package dev.starloom.connectors.sink;

import dev.starloom.schemas.ColumnSpec;
import dev.starloom.schemas.TableSpec;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A fact's rows that came before the dimension rows they point at. They wait in a table, not in the
 * topic: the version that one waits for may have been compacted away, with its replacement behind
 * it in the same partition.
 */
final class HeldFacts {
  private final Session session;
  private final Star star;
  private final TableSpec fact;
  private final Stage stage;
  private final String held;
  private final List<String> columns;

  HeldFacts(Session session, Star star, TableSpec fact, Stage stage) {
    this.session = session;
    this.star = star;
    this.fact = fact;
    this.stage = stage;
    held = session.qualified(Star.held(fact));
    columns = fact.columns().stream().map(ColumnSpec::name).toList();
  }

  /** Drops the held rows that the stage has a later word on. */
  void supersede() {
    session.execute(
        "DELETE FROM %s h USING %s s WHERE %s"
            .formatted(
                held,
                stage.name(),
                Sql.join(" AND ", fact.key(), key -> inHeld(key) + " = " + stage.staged(key))));
  }

  /** Moves to the stage the rows that wait no longer, and returns how many. */
  long release() {
    String ready = " FROM " + held + " h WHERE " + resolves(HeldFacts::inHeld);
    long released =
        session.execute(
            "INSERT INTO %s SELECT %s, FALSE%s"
                .formatted(stage.name(), Sql.join(", ", columns, HeldFacts::inHeld), ready));
    if (released > 0) {
      session.execute("DELETE" + ready);
    }
    return released;
  }

  /** Keeps the staged rows that must wait, and returns how many. */
  long hold() {
    return session.execute(
        "INSERT INTO %s (%s) SELECT %s FROM %s s WHERE NOT s.tombstone AND NOT (%s)"
            .formatted(
                held,
                Sql.join(", ", columns, Sql::name),
                Sql.join(", ", columns, stage::staged),
                stage.name(),
                resolves(stage::staged)));
  }

  private String resolves(UnaryOperator<String> column) {
    return Sql.join(
        " AND ",
        fact.references(),
        reference ->
            "EXISTS (SELECT 1 FROM %s d WHERE d.%s = %s)"
                .formatted(
                    session.qualified(reference.table()),
                    Sql.name(Star.topicKey(star.named(reference.table()))),
                    column.apply(reference.column())));
  }

  private static String inHeld(String column) {
    return "h." + Sql.name(column);
  }
}
