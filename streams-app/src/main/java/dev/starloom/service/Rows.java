package dev.starloom.service;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A whole result in memory. {@link Results} lists the types of its values. */
public record Rows(List<String> columns, List<List<@Nullable Object>> values) {

  /** Each row by its columns' names, in their order. */
  public List<Map<String, @Nullable Object>> byName() {
    var rows = new ArrayList<Map<String, @Nullable Object>>();
    for (List<@Nullable Object> row : values) {
      var named = new LinkedHashMap<String, @Nullable Object>();
      for (int i = 0; i < columns.size(); i++) {
        named.put(columns.get(i), row.get(i));
      }
      rows.add(named);
    }
    return rows;
  }
}
