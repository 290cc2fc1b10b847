package dev.starloom.rules;

import org.jspecify.annotations.Nullable;

/**
 * Where fields are looked for: a record, and one element of its array while that is read.
 *
 * @param array the array's path in lower case; null outside an array
 * @param index the element's position, from 1
 */
record Scope(Received received, @Nullable String array, @Nullable Object element, int index) {
  Scope(Received received) {
    this(received, null, null, 0);
  }
}
