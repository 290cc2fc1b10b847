package dev.starloom.books;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row that facts are parked for.
 *
 * @param target a dimension, or with {@code lookup} a looked-up source
 */
public record Awaited(String target, boolean lookup, Map<String, @Nullable Object> key) {}
