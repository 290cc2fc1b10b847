package dev.starloom.model;

import java.util.Locale;

/**
 * A column's type. Its values are String, Integer, Long, Double, Boolean, LocalDate, Instant (whole
 * microseconds) or BigDecimal (at the type's scale).
 */
public record Type(Kind kind, int precision, int scale) {
  public static final Type STRING = new Type(Kind.STRING, 0, 0);
  public static final Type INT = new Type(Kind.INT, 0, 0);
  public static final Type LONG = new Type(Kind.LONG, 0, 0);
  public static final Type DOUBLE = new Type(Kind.DOUBLE, 0, 0);
  public static final Type BOOLEAN = new Type(Kind.BOOLEAN, 0, 0);
  public static final Type DATE = new Type(Kind.DATE, 0, 0);
  public static final Type TIMESTAMP = new Type(Kind.TIMESTAMP, 0, 0);

  /** The types, without a decimal's size. */
  public enum Kind {
    STRING,
    INT,
    LONG,
    DOUBLE,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    DECIMAL
  }

  public static Type decimal(int precision, int scale) {
    return new Type(Kind.DECIMAL, precision, scale);
  }

  /** The type as a model spells it. */
  @Override
  public String toString() {
    return kind == Kind.DECIMAL
        ? "decimal(" + precision + "," + scale + ")"
        : kind.name().toLowerCase(Locale.ROOT);
  }
}
