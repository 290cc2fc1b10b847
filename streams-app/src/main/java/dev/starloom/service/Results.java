package dev.starloom.service;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the results of queries as they arrive. Whatever the warehouse, a value is null, a {@code
 * Boolean}, a {@code Long} (every integer that fits one, sums too), a {@code Double}, a {@code
 * BigDecimal}, a {@code LocalDate}, an {@code Instant} or, for all else, a {@code String}.
 */
public interface Results {

  /** The next query's result begins. */
  void begin(List<String> columns);

  void row(List<@Nullable Object> values);
}
