package dev.starloom.draft;

import static dev.starloom.draft.YamlText.scalar;

import dev.starloom.model.Limits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes one entry under {@code dimensions}. */
final class DimensionDraft {
  private static final int DEEPEST_LOOKUP = 3;

  private final String name;
  private final Sample primary;
  private final Star star;
  private final Lookups lookups;
  private final YamlText yaml;
  private final Names columns;
  private int attributes;

  DimensionDraft(String name, Sample primary, Star star, Lookups lookups, YamlText yaml) {
    this.name = name;
    this.primary = primary;
    this.star = star;
    this.lookups = lookups;
    this.yaml = yaml;
    this.columns =
        new Names(
            Limits.NAME_BYTES,
            name + "_key",
            "valid_from",
            "valid_to",
            "is_current",
            "is_inferred",
            "is_deleted",
            "batch_id");
  }

  void write() {
    List<String> key = new ArrayList<>();
    List<String> typed = new ArrayList<>();
    for (Field part : Star.memberKey(primary)) {
      String column = columns.take(part.words.snakeCase(), "source_" + part.words.snakeCase());
      typed.add(scalar(column) + ": " + scalar(star.keyType(primary, key.size())));
      key.add(column);
    }
    yaml.line(1, scalar(name) + ":");
    yaml.line(2, "key: {" + String.join(", ", typed) + "}", keyNote());
    Map<Sample, Map<String, String>> feeds = new LinkedHashMap<>();
    for (Sample feed : star.feeds(primary)) {
      Map<String, String> fields = new LinkedHashMap<>();
      for (int part = 0; part < key.size(); part++) {
        String path = Star.memberKey(feed).get(part).path;
        if (!path.equalsIgnoreCase(key.get(part))) {
          fields.put(key.get(part), path);
        }
      }
      writeAttributes(feed, List.of(), star.hasHistory(feed), fields);
      feeds.put(feed, fields);
    }
    yaml.line(2, "sources:", feeds.size() > 1 ? "the first says which members exist" : "");
    feeds.forEach(this::writeFeed);
  }

  private String keyNote() {
    if (star.hasHistory(primary)) {
      return "Its records are dated, so a member may have several.";
    }
    return Star.memberKey(primary).equals(primary.key().fields()) && primary.key().time() == null
        ? primary.keyNote()
        : "Check this: it is repeated or missing in some rows. The last row of a key counts.";
  }

  /** Writes a source's attributes, then those of the rows that it looks up along {@code route}. */
  private void writeAttributes(
      Sample source, List<String> route, boolean tracked, Map<String, String> fields) {
    for (Field field : source.fields()) {
      boolean dates = field.equals(star.recordTime(source)) && (tracked || !route.isEmpty());
      boolean joins =
          !route.isEmpty()
              && lookups.of(source).values().stream().anyMatch(link -> link.by().contains(field));
      if (Star.memberKey(source).contains(field)
          || dates
          || joins
          || attributes == Shape.MOST_FIELDS) {
        continue;
      }
      String own = field.words.snakeCase();
      String owner = route.isEmpty() ? source.words().snakeCase() : route.get(route.size() - 1);
      boolean plain = route.isEmpty() || own.startsWith(owner);
      String column =
          columns.take(
              plain ? own : owner + "_" + own,
              (route.isEmpty() ? owner : String.join("_", route)) + "_" + own);
      if (attributes++ == 0) {
        yaml.line(2, "attributes:");
      }
      String type = scalar(field.type());
      yaml.line(
          3,
          scalar(column) + ": " + (tracked ? "{type: " + type + ", scd: 2}" : type),
          field.doubt());
      fields.put(column, route.isEmpty() ? field.path : String.join(".", route) + "." + field.path);
    }
    if (route.size() < DEEPEST_LOOKUP) {
      for (Map.Entry<String, Link> lookup : lookups.of(source).entrySet()) {
        List<String> further = new ArrayList<>(route);
        further.add(lookup.getKey());
        writeAttributes(lookup.getValue().target(), further, tracked, fields);
      }
    }
  }

  private void writeFeed(Sample feed, Map<String, String> fields) {
    if (fields.entrySet().stream().allMatch(one -> one.getKey().equalsIgnoreCase(one.getValue()))) {
      yaml.line(3, scalar(feed.name()) + ": " + YamlText.list(fields.keySet()));
    } else {
      yaml.line(3, scalar(feed.name()) + ":");
      fields.forEach((column, path) -> yaml.line(4, scalar(column) + ": " + scalar(path)));
    }
  }
}
