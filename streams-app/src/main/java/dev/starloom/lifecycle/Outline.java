package dev.starloom.lifecycle;

import dev.starloom.model.Model;
import java.util.Map;
import java.util.TreeMap;

/**
 * A model as it is stored: canonical, and without its databases and their secrets. Each map is by
 * part, such as {@code dimension customer}, and then by setting.
 *
 * @param rules the settings that decide what is stored and which rows come of it
 * @param extras the settings that can change under existing state
 * @param shapes of every dimension and fact that the application has ever had
 */
public record Outline(
    Map<String, Map<String, String>> rules,
    Map<String, Map<String, String>> extras,
    Map<String, Shape> shapes) {

  public static Outline of(Model model) {
    return new Outliner(model).outline();
  }

  /** This outline, remembering the targets, columns and tables that only {@code earlier} has. */
  public Outline after(Outline earlier) {
    Map<String, Shape> all = new TreeMap<>(earlier.shapes);
    shapes.forEach((part, shape) -> all.merge(part, shape, (was, now) -> now.after(was)));
    return new Outline(rules, extras, all);
  }
}
