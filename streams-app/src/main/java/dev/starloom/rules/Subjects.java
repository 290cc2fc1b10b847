package dev.starloom.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Numbers a model's subjects while its plan is made. */
final class Subjects {
  private final List<@Nullable Subject> all = new ArrayList<>();

  /** Makes a subject, which may add its lookups meanwhile. */
  <S extends Subject> S add(IntFunction<S> maker) {
    all.add(null);
    int id = all.size();
    S subject = maker.apply(id);
    all.set(id - 1, subject);
    return subject;
  }

  List<Subject> list() {
    return all.stream().map(Objects::requireNonNull).toList();
  }
}
