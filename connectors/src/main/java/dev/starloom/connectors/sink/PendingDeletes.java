package dev.starloom.connectors.sink;

import dev.starloom.schemas.TableSpec;
import java.util.HashSet;
import java.util.Set;

/** Versions that have ceased to exist. Each stays in its dimension until the facts have left it. */
final class PendingDeletes {
  private final Session session;
  private final Star star;
  private final String pending;

  PendingDeletes(Session session, Star star) {
    this.session = session;
    this.star = star;
    pending = session.qualified(Star.PENDING);
  }

  /** A condition: some delete is pending. */
  String any() {
    return "EXISTS (SELECT 1 FROM " + pending + ")";
  }

  /** The names of the dimension tables that have some. */
  Set<String> tables() {
    return new HashSet<>(
        session.query("SELECT DISTINCT table_name FROM " + pending, row -> row.getString(1)));
  }

  /** Forgets the deletes of the staged versions: they have returned, or will be noted again. */
  void cancel(TableSpec dimension, Stage stage) {
    session.execute(
        "DELETE FROM %s p USING %s s WHERE p.table_name = %s AND p.hash_key = %s"
            .formatted(pending, stage.name(), Sql.text(dimension.name()), stage.hash()));
  }

  void note(TableSpec dimension, Stage stage) {
    session.execute(
        "INSERT INTO %s SELECT %s, %s FROM %s s WHERE s.tombstone"
            .formatted(pending, Sql.text(dimension.name()), stage.hash(), stage.name()));
  }

  /** Deletes the versions that no fact points at any more, and returns how many. */
  long sweep(TableSpec dimension) {
    StringBuilder unused = new StringBuilder();
    for (TableSpec fact : star.factsOf(dimension)) {
      for (String column : Star.columnsTo(fact, dimension)) {
        // Only now, since an index slows every insert and most dimensions never lose a version.
        session.dialect().indexIfLarge(session, fact.name(), column);
        unused.append(
            " AND NOT EXISTS (SELECT 1 FROM %s f WHERE f.%s = d.%s)"
                .formatted(
                    session.qualified(fact.name()),
                    Sql.name(column),
                    Sql.name(dimension.key().get(0))));
      }
    }
    session.dialect().recount(session, Star.PENDING);
    String table = session.qualified(dimension.name());
    String mine = "p.table_name = " + Sql.text(dimension.name());
    String same = "d." + Sql.name(Star.topicKey(dimension)) + " = p.hash_key";
    long deleted =
        session.execute(
            "DELETE FROM %s d USING %s p WHERE %s AND %s%s"
                .formatted(table, pending, mine, same, unused));
    session.execute(
        "DELETE FROM %s p WHERE %s AND NOT EXISTS (SELECT 1 FROM %s d WHERE %s)"
            .formatted(pending, mine, table, same));
    if (deleted > 0) {
      session.execute(KnownKeys.renew(session, dimension));
    }
    return deleted;
  }
}
