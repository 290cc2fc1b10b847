package dev.starloom.service;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A whole result in memory. {@link Results} lists the types of its values. */
public record Rows(List<String> columns, List<List<@Nullable Object>> values) {}
