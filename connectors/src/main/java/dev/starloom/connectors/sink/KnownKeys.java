package dev.starloom.connectors.sink;

import dev.starloom.schemas.TableSpec;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * The keys that a task has seen in each dimension, so that a bulk of facts need not be joined to
 * it. Whoever removes rows from a dimension renews its generation, under the exclusive lock, and
 * every task then forgets that dimension's keys.
 */
final class KnownKeys {
  /** Reading so many of a dimension's keys in a row costs about as much as probing for one. */
  private static final int KEYS_A_PROBE = 16;

  private static final int MOST_FIRST_KEYS = 1 << 19;

  private final Session session;
  private final Star star;
  private final Map<String, KeySet> keys = new HashMap<>();
  private final Map<String, String> generations = new HashMap<>();

  KnownKeys(Session session, Star star) {
    this.session = session;
    this.star = star;
  }

  /** The statement that tells all tasks that a table has lost rows. */
  static String renew(Session session, TableSpec table) {
    return "UPDATE %s SET generation = %s WHERE table_name = %s"
        .formatted(
            session.qualified(Catalog.TABLE), Sql.text(UUID.randomUUID()), Sql.text(table.name()));
  }

  /** The references whose rows all exist and whose keys need no translation. Call it locked. */
  Set<TableSpec.Reference> proven(TableSpec fact, Collection<Change> changes) {
    Map<String, String> current = new HashMap<>();
    session
        .query(
            "SELECT table_name, generation FROM " + session.qualified(Catalog.TABLE),
            row -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(entry -> current.put(entry.getKey(), entry.getValue()));
    keys.keySet()
        .removeIf(
            name -> !current.containsKey(name) || !current.get(name).equals(generations.get(name)));
    generations.putAll(current);

    Set<TableSpec.Reference> proven = new HashSet<>();
    for (TableSpec.Reference reference : fact.references()) {
      TableSpec dimension = star.named(reference.table());
      if (dimension.hashColumn() == null
          && allExist(dimension, fact.indexOf(reference.column()), changes)) {
        proven.add(reference);
      }
    }
    return proven;
  }

  private KeySet firstKeys(TableSpec dimension, int most) {
    KeySet first = new KeySet();
    String sql =
        "SELECT %s FROM %s LIMIT %s"
            .formatted(
                Sql.name(Star.topicKey(dimension)),
                session.qualified(dimension.name()),
                Math.min(most, MOST_FIRST_KEYS));
    session.query(sql, row -> row.getLong(1)).forEach(first::add);
    return first;
  }

  private boolean allExist(TableSpec dimension, int column, Collection<Change> changes) {
    KeySet known =
        keys.computeIfAbsent(
            dimension.name(), name -> firstKeys(dimension, KEYS_A_PROBE * changes.size()));
    Set<Long> unknown = new HashSet<>();
    for (Change change : changes) {
      if (change.row()[column] instanceof Long key && !known.contains(key)) {
        unknown.add(key);
      }
    }
    if (unknown.isEmpty()) {
      return true;
    }
    // One literal, since a list of thousands of constants is slow to plan. OFFSET makes
    // PostgreSQL probe for these few keys, where it would hash the whole dimension.
    String sql =
        """
        SELECT u.k FROM unnest(CAST(string_to_array(%s, ',') AS BIGINT[])) u (k)
        WHERE EXISTS (SELECT 1 FROM %s d WHERE d.%s = u.k OFFSET 0)\
        """
            .formatted(
                Sql.text(Sql.join(",", unknown, String::valueOf)),
                session.qualified(dimension.name()),
                Sql.name(Star.topicKey(dimension)));
    List<Long> found = session.query(sql, row -> row.getLong(1));
    found.forEach(known::add);
    return found.size() == unknown.size();
  }
}
