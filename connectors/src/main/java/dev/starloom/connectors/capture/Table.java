package dev.starloom.connectors.capture;

/** A table, spelled as the database's catalog spells it. MariaDB calls its schemas databases. */
record Table(String schema, String name) {

  static Table parse(String written, String defaultSchema) {
    int dot = written.indexOf('.');
    return dot < 0
        ? new Table(defaultSchema, written)
        : new Table(written.substring(0, dot), written.substring(dot + 1));
  }

  static String quote(String identifier, String mark) {
    return mark + identifier.replace(mark, mark + mark) + mark;
  }

  String quoted(String mark) {
    return quote(schema, mark) + "." + quote(name, mark);
  }

  @Override
  public String toString() {
    return schema + "." + name;
  }
}
