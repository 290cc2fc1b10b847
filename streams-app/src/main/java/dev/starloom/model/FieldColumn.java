package dev.starloom.model;

/** A column, and the path of the field that fills it. */
public record FieldColumn(String name, Type type, String field) {
  public Column column() {
    return new Column(name, type);
  }
}
