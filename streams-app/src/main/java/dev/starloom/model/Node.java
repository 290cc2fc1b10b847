package dev.starloom.model;

import java.util.List;
import java.util.Set;

/** A part of a YAML document, and the line on which it starts. All scalars are text. */
sealed interface Node {
  int line();

  /**
   * A scalar.
   *
   * @param value the text with its environment variables filled in
   * @param written the text as it stands in the file, which is all that a message may show
   */
  record Text(int line, String value, String written, boolean quoted) implements Node {
    private static final Set<String> NOTHING = Set.of("", "~", "null", "Null", "NULL");

    /** Whether it means "no entries" where a mapping or a list is expected. */
    boolean isNothing() {
      return !quoted && NOTHING.contains(written);
    }

    /** Whether nothing at all follows the key. */
    boolean isLeftOut() {
      return !quoted && written.isEmpty();
    }

    @Override
    public String toString() {
      return Problems.quote(written);
    }
  }

  record Sequence(int line, List<Node> items) implements Node {}

  /** Its keys are distinct, and in the file's order. */
  record Mapping(int line, List<Entry> entries) implements Node {}

  record Entry(Text key, Node value) {
    String name() {
      return key.value();
    }
  }
}
