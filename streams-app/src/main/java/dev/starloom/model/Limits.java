package dev.starloom.model;

/** The sizes past which a record is rejected. The manual's page on limits states them. */
public final class Limits {
  /** Of a record's key or value as it is received. */
  public static final int RECORD_BYTES = 4 << 20;

  /** Of all that one target takes from a record, which an array multiplies. */
  public static final int TAKEN_BYTES = 8 << 20;

  /** Of a message on any topic that Starloom creates. A row may merge several records. */
  public static final int MESSAGE_BYTES = 64 << 20;

  /** Of all the parts of a key together, in UTF-8. PostgreSQL indexes about 2,700 bytes. */
  public static final int KEY_BYTES = 2_000;

  public static final int NESTING_DEPTH = 64;
  public static final int ARRAY_ELEMENTS = 100_000;
  public static final int NUMBER_DIGITS = 1_000;

  private Limits() {}
}
