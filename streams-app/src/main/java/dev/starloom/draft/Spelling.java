package dev.starloom.draft;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The notation that a source's values prove. What they leave open stays unstated. */
record Spelling(Interpretation numbers, Interpretation times, Set<String> nullValues) {
  /** These are never a real value, whereas NA is also Namibia. */
  private static final Set<String> SURE_NULLS = Set.of("NULL", "\\N", "#N/A");

  static Spelling of(List<TypeEvidence> fields) {
    Interpretation times =
        proven(
            fields,
            Interpretation.TIME,
            Interpretation.DAY_SLASH_MONTH,
            Interpretation.MONTH_SLASH_DAY);
    if (times == Interpretation.TIME) {
      times =
          proven(
              fields,
              Interpretation.TIME,
              Interpretation.DAY_HYPHEN_MONTH,
              Interpretation.MONTH_HYPHEN_DAY);
    }
    Interpretation numbers =
        proven(
            fields,
            Interpretation.NUMBER,
            Interpretation.NUMBER_WITH_POINT,
            Interpretation.NUMBER_WITH_COMMA);
    // A mark that no field needs would only make a later "1,234" a guess.
    if (!isNeeded(fields, numbers, Interpretation.NUMBER)) {
      numbers = Interpretation.NUMBER;
    }
    return new Spelling(numbers, times, nullValues(fields));
  }

  /**
   * One of two rival readings if some field fits only it and none only the other; else the plain.
   */
  private static Interpretation proven(
      List<TypeEvidence> fields, Interpretation plain, Interpretation one, Interpretation rival) {
    boolean forOne = isNeeded(fields, one, rival);
    if (forOne == isNeeded(fields, rival, one)) {
      return plain;
    }
    return forOne ? one : rival;
  }

  private static boolean isNeeded(
      List<TypeEvidence> fields, Interpretation reading, Interpretation instead) {
    return fields.stream().anyMatch(field -> field.fits(reading) && !field.fits(instead));
  }

  /** The setting holds for every field, so a marker that also occurs among text is left alone. */
  private static Set<String> nullValues(List<TypeEvidence> fields) {
    Set<String> markers = new TreeSet<>();
    fields.forEach(field -> markers.addAll(field.markers()));
    markers.removeIf(marker -> !SURE_NULLS.contains(marker) && !isOnlyAmongTyped(marker, fields));
    return markers;
  }

  private static boolean isOnlyAmongTyped(String marker, List<TypeEvidence> fields) {
    return fields.stream()
        .filter(field -> field.markers().contains(marker))
        .allMatch(TypeEvidence::isTyped);
  }
}
