package dev.starloom.service;

import java.util.List;

/**
 * A read-only SQL statement. Tables in the model's schema need no schema name.
 *
 * @param parameters one for each {@code ?}, of the types that {@link Results} lists
 */
public record Query(String sql, List<Object> parameters) {

  public static Query of(String sql, Object... parameters) {
    return new Query(sql, List.of(parameters));
  }
}
