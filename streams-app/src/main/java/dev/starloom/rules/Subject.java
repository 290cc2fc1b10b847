package dev.starloom.rules;

import dev.starloom.model.Column;
import java.util.List;

/** Something whose rows have keys and state: a dimension, a fact or a looked-up table. */
public sealed interface Subject permits DimensionPlan, FactPlan, LookupPlan {

  /** Its number within the model, from 1. Stored keys begin with it. */
  int id();

  /** The columns of its natural key. */
  List<Column> key();

  /** A key as the books show it: a JSON object of the key's columns. */
  default String describe(Key key) {
    return JsonText.object(key().stream().map(Column::name).toList(), key.parts(key().size()));
  }
}
