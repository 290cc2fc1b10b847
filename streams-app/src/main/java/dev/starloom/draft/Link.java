package dev.starloom.draft;

import java.util.List;

/** Fields that name a row of another source, in the order of that source's {@code key} fields. */
record Link(List<Field> by, Sample target, List<Field> key) {

  /** What the other row is to this one: "ship_to" for {@code ship_to_id}. */
  String role() {
    return by.size() == 1 ? by.get(0).words.stem().snakeCase() : target.words().snakeCase();
  }
}
