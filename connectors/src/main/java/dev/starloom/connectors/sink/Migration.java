package dev.starloom.connectors.sink;

import dev.starloom.schemas.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The statements that make the warehouse ready for a model. They add, and never drop. */
final class Migration {
  private final Session session;
  private final Dialect dialect;
  private final Star star;
  private final Catalog catalog;
  private final List<String> changes = new ArrayList<>();
  private final List<String> statements = new ArrayList<>();
  private final List<String> existing = new ArrayList<>();
  private final List<TableSpec> emptied = new ArrayList<>();
  private final List<TableSpec> incomplete = new ArrayList<>();
  private boolean creates;

  private Migration(Session session, List<TableSpec> tables) {
    this.session = session;
    dialect = session.dialect();
    star = new Star(tables);
    catalog = new Catalog(session);
    List<String> conflicts = catalog.conflicts(tables);
    if (!conflicts.isEmpty()) {
      throw WarehouseException.mismatch(String.join("\n", conflicts));
    }
    planTables();
    Catalog.refuse(dialect.shortcomings(session, existing, creates));
    planReloads();
  }

  static List<String> preview(Session session, List<TableSpec> tables) {
    return new Migration(session, tables).changes;
  }

  /** Runs the statements in the caller's transaction, which then holds the lock exclusively. */
  static List<String> apply(Session session, List<TableSpec> tables) {
    session.dialect().lock(session, true);
    Migration migration = new Migration(session, tables);
    migration.statements.forEach(session::execute);
    return migration.changes;
  }

  private void planTables() {
    if (!catalog.has(Catalog.TABLE) && !session.hasSchema()) {
      changes.add("Create schema " + session.schema());
      statements.add("CREATE SCHEMA " + Sql.name(session.schema()));
    }
    createOwn(Catalog.TABLE, Catalog.COLUMNS, "table_name");
    createOwn(Offsets.TABLE, Offsets.COLUMNS, "topic, kafka_partition");
    createOwn(
        Star.PENDING, "table_name TEXT NOT NULL, hash_key BIGINT NOT NULL", "table_name, hash_key");
    for (TableSpec table : star.tables()) {
      Layout layout = Layout.of(table);
      if (!catalog.has(table.name())) {
        emptied.add(table);
      } else if (lostColumns(table.name(), layout)) {
        incomplete.add(table);
      }
      createOrExtend(table.name(), layout, changes);
      list(table.name(), layout);
      if (!table.references().isEmpty()) {
        if (!catalog.has(Star.held(table))) {
          incomplete.add(table);
        }
        createOrExtend(Star.held(table), Layout.ofHeld(table), new ArrayList<>());
      }
      if (table.hashColumn() != null) {
        planKeys(table);
      }
    }
    createOrExtend(AuditBatches.TABLE, AuditBatches.layout(), changes);
    list(AuditBatches.TABLE, AuditBatches.layout());
  }

  private void planKeys(TableSpec dimension) {
    String keys = Star.keys(dimension);
    if (!catalog.has(keys)) {
      statements.add(
          "CREATE SEQUENCE IF NOT EXISTS " + session.qualified(Star.sequence(dimension)));
    }
    createOwn(keys, "hash_key BIGINT NOT NULL, assigned_key BIGINT NOT NULL", "hash_key");
  }

  private void createOwn(String table, String columns, String key) {
    if (catalog.has(table)) {
      existing.add(table);
    } else {
      create(table, columns + (dialect.isIndexed() ? ", PRIMARY KEY (" + key + ")" : ""));
    }
  }

  private void create(String table, String definition) {
    creates = true;
    statements.add("CREATE TABLE %s (%s)".formatted(session.qualified(table), definition));
  }

  private void createOrExtend(String table, Layout layout, List<String> told) {
    if (!catalog.has(table)) {
      told.add("Create table " + table);
      create(table, layout.definition(dialect));
      return;
    }
    existing.add(table);
    layout
        .columns()
        .forEach(
            (column, type) -> {
              if (!catalog.has(table, column)) {
                told.add("Add column %s %s to %s".formatted(column, type, table));
                statements.add(
                    "ALTER TABLE %s ADD COLUMN %s %s"
                        .formatted(session.qualified(table), Sql.name(column), type));
              }
            });
  }

  private boolean lostColumns(String table, Layout wanted) {
    return catalog.layout(table).stream()
        .flatMap(made -> made.columns().keySet().stream())
        .anyMatch(column -> wanted.columns().containsKey(column) && !catalog.has(table, column));
  }

  private void list(String table, Layout wanted) {
    Optional<Layout> made = catalog.layout(table);
    Layout layout = made.map(wanted::after).orElse(wanted);
    if (!made.equals(Optional.of(layout))) {
      String list = session.qualified(Catalog.TABLE);
      if (catalog.has(Catalog.TABLE)) {
        statements.add("DELETE FROM %s WHERE table_name = %s".formatted(list, Sql.text(table)));
      }
      statements.add(
          "INSERT INTO %s VALUES (%s, %s, %s, %s, %s)"
              .formatted(
                  list,
                  Sql.text(table),
                  Sql.text(session.model()),
                  Catalog.FORMAT,
                  Sql.text(Json.write(layout)),
                  Sql.text(UUID.randomUUID())));
    }
  }

  /** A table that has lost rows or values is read again from the start of its topic. */
  private void planReloads() {
    if (!catalog.has(Offsets.TABLE) && !catalog.has(AuditBatches.TABLE)) {
      return;
    }
    for (TableSpec table : star.tables()) {
      if (catalog.has(table.name()) && wasEmptied(table)) {
        changes.add("Load " + table.name() + " again from its topic, since it was emptied");
        emptied.add(table);
      }
      // The model may have given the topic another table, and now this one again.
      statements.add(
          "DELETE FROM %s WHERE topic = %s AND table_name <> %s"
              .formatted(
                  session.qualified(Offsets.TABLE),
                  Sql.text(table.topic()),
                  Sql.text(table.name())));
    }
    for (TableSpec table : emptied) {
      statements.add(AuditBatches.writeOff(session, table));
      incomplete.add(table);
      if (table.hashColumn() != null) {
        // Its keys may have gone with it, and will then be assigned anew.
        incomplete.addAll(star.factsOf(table));
      }
    }
    incomplete.stream().distinct().forEach(this::rewind);
  }

  private boolean wasEmptied(TableSpec table) {
    return (catalog.has(Offsets.TABLE) && catalog.has(AuditBatches.TABLE))
        ? session.holds(AuditBatches.wasEmptied(session, table))
        : !session.holds("EXISTS (SELECT 1 FROM " + session.qualified(table.name()) + ")");
  }

  private void rewind(TableSpec table) {
    statements.add(KnownKeys.renew(session, table));
    for (String own : List.of(Offsets.TABLE, Star.PENDING)) {
      statements.add(
          "DELETE FROM %s WHERE table_name = %s"
              .formatted(session.qualified(own), Sql.text(table.name())));
    }
    if (!table.references().isEmpty()) {
      statements.add("DELETE FROM " + session.qualified(Star.held(table)));
    }
  }
}
