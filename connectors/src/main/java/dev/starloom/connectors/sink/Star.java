package dev.starloom.connectors.sink;

import dev.starloom.schemas.TableSpec;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** A model's tables, how they point at each other, and what the sink keeps beside them. */
record Star(List<TableSpec> tables) {
  /** Versions that have ceased to exist but that facts still point at. */
  static final String PENDING = Sql.OWN_PREFIX + "pending";

  static final String BATCH_ID = "batch_id";

  /** The table of a fact's rows that wait for their dimension rows. */
  static String held(TableSpec fact) {
    return Sql.ownName("held", fact.name());
  }

  /** The table of every key that the database has assigned in a dimension, by hash. */
  static String keys(TableSpec dimension) {
    return Sql.ownName("keys", dimension.name());
  }

  static String sequence(TableSpec dimension) {
    return Sql.ownName("seq", dimension.name());
  }

  /** The column of a dimension's table that holds the key used in topics. */
  static String topicKey(TableSpec dimension) {
    return Objects.requireNonNullElse(dimension.hashColumn(), dimension.key().get(0));
  }

  TableSpec named(String name) {
    return tables.stream().filter(table -> table.name().equals(name)).findAny().orElseThrow();
  }

  TableSpec ofTopic(String topic) {
    return tables.stream()
        .filter(table -> table.topic().equals(topic))
        .findAny()
        .orElseThrow(
            () ->
                WarehouseException.mismatch("The sink has no table for the topic " + topic + "."));
  }

  List<TableSpec> with(TableSpec.Role role) {
    return tables.stream().filter(table -> table.role() == role).toList();
  }

  /** Dimensions first, then facts, then the books. */
  List<TableSpec> inLoadOrder() {
    return tables.stream().sorted(Comparator.comparing(TableSpec::role)).toList();
  }

  List<TableSpec> factsOf(TableSpec dimension) {
    return tables.stream().filter(fact -> !columnsTo(fact, dimension).isEmpty()).toList();
  }

  /** The columns in which a fact points at a dimension. */
  static List<String> columnsTo(TableSpec fact, TableSpec dimension) {
    return fact.references().stream()
        .filter(reference -> reference.table().equals(dimension.name()))
        .map(TableSpec.Reference::column)
        .toList();
  }
}
