package dev.starloom.rules;

import dev.starloom.model.Column;
import dev.starloom.model.Fact;
import dev.starloom.model.FieldColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A looked-up source, as one target sees it through one path. Each has its own rows, because a
 * record is judged on the fields that are taken from it.
 *
 * @param path the lookup's path from the target's own source, such as {@code header.shop}
 * @param parent the number of the view that holds the {@code by} fields
 * @param by the positions of those fields among that view's values
 */
public record LookupPlan(int id, String path, View view, int parent, int[] by) implements Subject {

  @Override
  public String name() {
    return view.source().name();
  }

  @Override
  public List<Column> key() {
    return view.source().key().stream().map(FieldColumn::column).toList();
  }

  /** Whether a fact looks it up, and so sees only the latest record, or a dimension does. */
  public boolean servesFact() {
    return view.target() instanceof Fact;
  }

  /** The row that a record's values name; null if a part of {@code by} is null. */
  @Nullable Key rowNamedBy(@Nullable Object[] values) {
    @Nullable Object[] parts = new Object[by.length];
    for (int i = 0; i < by.length; i++) {
      parts[i] = KeyParts.normal(values[by[i]], false);
    }
    return KeyParts.nulls(parts) > 0 ? null : Key.of(this, parts);
  }
}
