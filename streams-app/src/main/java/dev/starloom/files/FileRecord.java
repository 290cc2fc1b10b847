package dev.starloom.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.model.Limits;
import dev.starloom.rules.InvalidRecord;
import dev.starloom.rules.InvalidRecord.Reason;
import org.jspecify.annotations.Nullable;

/**
 * One record of a file.
 *
 * @param line the line, or the row of a sheet, on which it starts, counted from 1
 * @param value UTF-8. A table's row is a JSON object without its empty cells. JSON is passed on as
 *     written, so it may not parse. With a fault, it is the record's text, cut short.
 * @param fault why the record cannot be decoded, if the reader knows that already
 */
public record FileRecord(long line, byte[] value, @Nullable InvalidRecord fault) {
  private static final int KEPT_CHARACTERS = 10_000;

  static FileRecord of(long line, byte[] json) {
    return json.length > Limits.RECORD_BYTES
        ? tooLarge(line, new String(json, UTF_8))
        : new FileRecord(line, json, null);
  }

  static FileRecord tooLarge(long line, String text) {
    String sentence = "The record is larger than the limit of %d MiB.";
    return faulty(line, text, Reason.TOO_LARGE, sentence.formatted(Limits.RECORD_BYTES >> 20));
  }

  static FileRecord undecodable(long line, String text, String sentence) {
    return faulty(line, text, Reason.UNDECODABLE, sentence);
  }

  private static FileRecord faulty(long line, String text, Reason reason, String sentence) {
    String kept = text.length() > KEPT_CHARACTERS ? text.substring(0, KEPT_CHARACTERS) + "…" : text;
    return new FileRecord(
        line, kept.strip().getBytes(UTF_8), new InvalidRecord(reason, null, sentence));
  }
}
