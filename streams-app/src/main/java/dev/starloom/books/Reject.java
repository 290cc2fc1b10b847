package dev.starloom.books;

import org.jspecify.annotations.Nullable;

/** A row of {@code audit_rejects}. */
public record Reject(
    String rejectId,
    String target,
    String source,
    String reason,
    @Nullable String field,
    @Nullable String recordKey,
    String detail,
    String payload,
    String origin) {

  /** The reason of a fact that is valid, and leaves the book by itself when its member arrives. */
  public static final String UNMATCHED = "unmatched";

  /**
   * The rejects of one kind.
   *
   * @param example the origin and the detail of one of them
   */
  public record Group(
      String target,
      String table,
      String source,
      String reason,
      @Nullable String field,
      long count,
      String example) {}

  /**
   * @param payload an expression for that column
   */
  static String columns(String payload) {
    return "reject_id, target, source, reason, field, record_key, detail, " + payload + ", origin";
  }

  static Reject of(Cells row) {
    return new Reject(
        row.text(0),
        row.text(1),
        row.text(2),
        row.text(3),
        row.optionalText(4),
        row.optionalText(5),
        row.text(6),
        row.text(7),
        row.text(8));
  }
}
