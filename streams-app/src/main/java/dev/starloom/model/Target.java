package dev.starloom.model;

import java.util.List;

/** A dimension or a fact: something that has a table. */
public sealed interface Target permits Dimension, Fact {
  String name();

  /** The table that the model names, else {@code dim_<name>} or {@code fact_<name>}. */
  String table();

  /** The columns of a row on the target's topic, generated ones included, in the table's order. */
  List<Column> columns();
}
