package dev.starloom.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One part of the model, such as a fact, read key by key. Whatever is wrong is reported and then
 * reads as absent, so that reading goes on and one slip makes one error.
 */
final class Section {
  private final String owner;
  private final int line;
  private final Problems problems;
  private final Map<String, Node.Entry> entries = new HashMap<>();
  private boolean malformed;

  /** The owner is how messages name this part: {@code fact "sales"}. */
  Section(String owner, int line, Node node, Part part, Problems problems) {
    this.owner = owner;
    this.line = line;
    this.problems = problems;
    if (node instanceof Node.Mapping mapping) {
      mapping.entries().forEach(entry -> admit(entry, part));
    } else if (!isNothing(node)) {
      malformed = true;
      String keys = String.join(", ", part.keys());
      error(
          node, "must be written as key: value, with a space after the colon. Keys: " + keys + ".");
    }
  }

  /** A named part at the model's top level. */
  static Section of(String noun, Node.Entry entry, Part part, Problems problems) {
    return new Section(noun + " " + entry.key(), entry.key().line(), entry.value(), part, problems);
  }

  private void admit(Node.Entry entry, Part part) {
    String key = entry.name();
    if (part.keys().contains(key)) {
      entries.put(key, entry);
      return;
    }
    // As in Compose files, x- keys are a place for anchors.
    if (part == Part.MODEL && key.startsWith("x-")) {
      return;
    }
    String meant = Suggestions.nearest(key, part.keys());
    if (meant == null && entry.value() instanceof Node.Text value && value.isLeftOut()) {
      malformed = true;
      // Among a database's keys it may be a piece of the password.
      String shown = part == Part.DATABASE ? "" : " " + entry.key();
      error(
          entry.key(),
          "has an unknown key"
              + shown
              + " without a value. Put a space after a key's colon, and quotes around a value"
              + " that holds a comma.");
      return;
    }
    boolean misplacedField =
        key.equals("field") && (part == Part.ATTRIBUTE || part == Part.KEY_COLUMN);
    String advice =
        misplacedField
            ? " A dimension's fields are named under its sources, as in crm: {column: field}."
            : Suggestions.offer(key, part.keys());
    error(entry.key(), "has the unknown key " + entry.key() + "." + advice);
    if (meant != null) {
      entries.putIfAbsent(meant, entry);
    }
  }

  /** A named part within this one, such as a fact's reference. */
  Section child(String noun, Node.Entry entry, Part part) {
    return new Section(
        noun + " " + entry.key() + " of " + owner,
        entry.key().line(),
        entry.value(),
        part,
        problems);
  }

  /** The part under a key, if it is there. */
  @Nullable Section child(String key, Part part) {
    Node.Entry entry = entries.get(key);
    return entry == null
        ? null
        : new Section(key + " of " + owner, entry.key().line(), entry.value(), part, problems);
  }

  int line() {
    return line;
  }

  /** Reports a sentence that starts with the owner and goes on with this text. */
  void error(Node place, String text) {
    error(place.line(), text);
  }

  void error(int at, String text) {
    problems.add(at, owner + " " + text);
  }

  boolean has(String key) {
    return entries.containsKey(key);
  }

  /** The key's line, or the section's if it is absent. */
  int lineOf(String key) {
    Node.Entry entry = entries.get(key);
    return entry == null ? line : entry.key().line();
  }

  @Nullable Node node(String key) {
    Node.Entry entry = entries.get(key);
    return entry == null ? null : entry.value();
  }

  /** Reports a key that is absent or holds nothing, with an example of its value. */
  void require(String key, String example) {
    Node node = node(key);
    boolean empty =
        node == null
            || (node instanceof Node.Text text && text.isLeftOut())
            || (node instanceof Node.Mapping mapping && mapping.entries().isEmpty())
            || (node instanceof Node.Sequence list && list.items().isEmpty());
    if (empty) {
      if (!malformed) {
        error(lineOf(key), "needs " + key + ", as in " + key + ": " + example + ".");
      }
      entries.remove(key);
    }
  }

  /** A single value that is not blank. */
  Node.@Nullable Text text(String key) {
    Node node = node(key);
    return node == null ? null : text(node, key);
  }

  Node.@Nullable Text text(Node node, String what) {
    Node.Text text = scalar(node, what);
    if (text != null && text.value().isBlank()) {
      error(node, "has no value for " + what + ".");
      return null;
    }
    return text;
  }

  /** A single value, which may be empty. */
  Node.@Nullable Text scalar(Node node, String what) {
    if (node instanceof Node.Text text) {
      return text;
    }
    error(node, "takes one value for " + what + ", not a list or a mapping.");
    return null;
  }

  /** A list of values, for which one value may stand. */
  List<Node.Text> list(String key) {
    Node node = node(key);
    return node == null || (node instanceof Node.Text text && text.isLeftOut())
        ? List.of()
        : list(node, key);
  }

  List<Node.Text> list(Node node, String what) {
    List<Node.Text> texts = new ArrayList<>();
    for (Node item : node instanceof Node.Sequence list ? list.items() : List.of(node)) {
      if (item instanceof Node.Text text) {
        texts.add(text);
      } else {
        error(item, "takes a list of plain values for " + what + ", as in [a, b].");
      }
    }
    return texts;
  }

  /** The entries under a key whose own keys are the user's names. */
  List<Node.Entry> named(String key, String example) {
    Node node = node(key);
    if (node instanceof Node.Mapping mapping) {
      return mapping.entries();
    }
    if (node != null && !isNothing(node)) {
      error(node, "takes a mapping for " + key + ", as in " + key + ": " + example + ".");
    }
    return List.of();
  }

  /** One of some lower-case words, in any letter case. */
  String choice(String key, Collection<String> choices, String fallback) {
    Node.Text text = text(key);
    if (text == null) {
      return fallback;
    }
    String word = text.value().toLowerCase(Locale.ROOT);
    if (choices.contains(word)) {
      return word;
    }
    // One digit is always a slip away from another, which makes it no better a guess.
    String advice = Suggestions.offer(word.length() == 1 ? "" : word, choices);
    error(text, "has the unknown " + key + " " + text + "." + advice);
    return fallback;
  }

  /** A value of a type, read as a field's would be. */
  @Nullable Object value(Node.Text text, String what, Type type, Notation notation) {
    try {
      return new ValueParser(type, notation).parse(text.value());
    } catch (UnfitValue e) {
      // A source's settings do not apply to the model's own values, so advice on them is left out.
      boolean aboutSource = e.why().matches(".*(date_format|decimal_mark|null_values).*");
      String why = aboutSource ? "is no " + type + " in its standard spelling." : e.why();
      error(text, "has " + what + " " + text + ", which " + why);
      return null;
    }
  }

  /** Reports a name that is not among the known ones. */
  boolean refersTo(String noun, Node.Text name, Collection<String> known) {
    if (known.contains(name.value())) {
      return true;
    }
    String advice =
        known.isEmpty()
            ? " Declare it under " + noun + "s."
            : Suggestions.offer(name.value(), known);
    error(name, "refers to " + noun + " " + name + ", which does not exist." + advice);
    return false;
  }

  static boolean isNothing(Node node) {
    return node instanceof Node.Text text && text.isNothing();
  }
}
