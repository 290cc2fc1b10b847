package dev.starloom.connectors.sink;

import org.jspecify.annotations.Nullable;

/**
 * What one record says about one row.
 *
 * @param row a value for each of the table's columns; of a tombstone, only the key's
 */
record Change(@Nullable Object[] row, boolean tombstone) {}
