package dev.starloom.model;

import java.util.Locale;

/** Gives dimensions and facts their tables, and sees that their topics can exist. */
final class TargetNames {
  private final String model;
  private final Namespace tables = new Namespace("table");

  TargetNames(String model) {
    this.model = model;
  }

  String dimensionTable(Section dimension, String name) {
    checkName(dimension, name, "inferred");
    return table(dimension, "dim_" + name);
  }

  String factTable(Section fact, String name) {
    checkName(fact, name, "retry");
    tables.claim(fact, fact.line(), "audit_parked_" + name);
    return table(fact, "fact_" + name);
  }

  private void checkName(Section target, String name, String longestKind) {
    if (name.isBlank()) {
      target.error(target.line(), "needs a name.");
    } else if (TopicNames.of(model, longestKind, name).length() > TopicNames.LONGEST) {
      target.error(target.line(), "has a name that is too long for its topics. Shorten it.");
    }
  }

  private String table(Section target, String standard) {
    Node.Text stated = target.text("table");
    if (stated == null) {
      tables.claim(target, target.line(), standard);
      return standard;
    }
    if (stated.value().toLowerCase(Locale.ROOT).matches("(audit|starloom)_.*")) {
      target.error(
          stated,
          "has the table "
              + stated
              + ", but names that start with audit_ or starloom_ are Starloom's own. Rename it.");
    } else {
      tables.claim(target, stated);
    }
    return stated.value();
  }
}
