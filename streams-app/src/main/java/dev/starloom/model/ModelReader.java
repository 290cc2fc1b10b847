package dev.starloom.model;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a model's top level, and has its parts read in the order in which they depend. */
final class ModelReader {
  /** It leaves room in a topic's 249 characters for all that is appended to it. */
  static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9._-]{0,99}");

  private static final Pattern CAPTURABLE_URL = Pattern.compile("jdbc:(postgresql|mariadb|mysql):");

  private final Problems problems;
  private final Section top;

  ModelReader(Node document, Problems problems) {
    this.problems = problems;
    this.top = new Section("the model", document.line(), document, Part.MODEL, problems);
  }

  Model read() {
    String name = name();
    ZoneId zone = NotationReader.zone(top, ZoneId.of("UTC"));
    Node.Text schema = top.text("schema");
    if (schema != null) {
      new Namespace("schema").claim(top, schema);
    }
    Map<String, Database> databases = new LinkedHashMap<>();
    for (Node.Entry entry : top.named("databases", "{erp: {url: ...}}")) {
      databases.put(entry.name(), database(entry));
    }
    SourceReader.Sources sources =
        new SourceReader(name, zone, databases.keySet(), problems)
            .read(top.named("sources", "{orders: {}}"));
    TargetNames names = new TargetNames(name);
    Map<String, @Nullable Dimension> dimensions = new LinkedHashMap<>();
    for (Node.Entry entry : top.named("dimensions", "{customer: {key: ...}}")) {
      Section section = Section.of("dimension", entry, Part.DIMENSION, problems);
      dimensions.put(
          entry.name(),
          new DimensionReader(entry.name(), section, Notation.plain(zone), sources).read(names));
    }
    List<Fact> facts = new ArrayList<>();
    for (Node.Entry entry : top.named("facts", "{sales: {source: ...}}")) {
      Section section = Section.of("fact", entry, Part.FACT, problems);
      facts.add(new FactReader(entry.name(), section, sources.byName(), dimensions).read(names));
    }
    problems.throwIfAny();
    return new Model(
        name,
        valueOf(schema),
        Collections.unmodifiableMap(databases),
        sources.byName(),
        dimensions.values().stream().map(Objects::requireNonNull).toList(),
        List.copyOf(facts));
  }

  private String name() {
    top.require("name", "shop");
    Node.Text name = top.text("name");
    if (name == null) {
      return "";
    }
    if (!NAME.matcher(name.value()).matches()) {
      top.error(
          name,
          "has the name "
              + name
              + ", which cannot start a topic's name. Use up to 100 ASCII letters, digits"
              + " and underscores, with dots or hyphens between them.");
      return "";
    }
    return name.value();
  }

  private Database database(Node.Entry entry) {
    Section section = Section.of("database", entry, Part.DATABASE, problems);
    section.require("url", "jdbc:postgresql://localhost/erp");
    Node.Text url = section.text("url");
    if (url != null && !CAPTURABLE_URL.matcher(url.value()).lookingAt()) {
      section.error(
          url, "needs a url that starts with jdbc:postgresql:, jdbc:mariadb: or jdbc:mysql:.");
    }
    Node written = section.node("password");
    Node.Text password = written == null ? null : section.scalar(written, "password");
    if (password != null && password.isLeftOut()) {
      section.error(password, "has no password. If it starts with # or &, put it in quotes.");
    }
    return new Database(
        entry.name(),
        url == null ? "" : url.value(),
        valueOf(section.text("user")),
        valueOf(password));
  }

  private static @Nullable String valueOf(Node.@Nullable Text text) {
    return text == null ? null : text.value();
  }
}
