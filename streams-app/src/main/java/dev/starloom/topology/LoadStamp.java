package dev.starloom.topology;

import dev.starloom.rules.InvalidRecord;
import dev.starloom.rules.Packer;
import dev.starloom.rules.Unpacker;
import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * What {@code load} says of a record that it publishes, in one Kafka header.
 *
 * @param asOf the record's {@code $timestamp}, in microseconds
 * @param fault why the row is no record, if so. The value is then the row's text.
 */
public record LoadStamp(long asOf, String file, long line, @Nullable InvalidRecord fault) {
  private static final String HEADER = "starloom.load";

  public List<Header> headers() {
    Packer out = Packer.stamped().number(asOf).text(file).number(line);
    if (fault != null) {
      out.text(fault.reason().name()).value(fault.field()).text(fault.sentence());
    }
    return List.of(new RecordHeader(HEADER, out.toBytes()));
  }

  /** The stamp of a record; null if {@code load} did not publish it. */
  public static @Nullable LoadStamp of(Headers headers) throws InvalidRecord {
    Header header = headers.lastHeader(HEADER);
    if (header == null) {
      return null;
    }
    try {
      Unpacker in = Unpacker.stamped(header.value());
      return new LoadStamp(
          in.number(),
          in.text(),
          in.number(),
          in.hasMore()
              ? new InvalidRecord(
                  InvalidRecord.Reason.valueOf(in.text()), (String) in.value(), in.text())
              : null);
    } catch (RuntimeException unreadable) {
      // Anyone may write to a source topic, and no record may stop the stream.
      throw new InvalidRecord(
          InvalidRecord.Reason.UNDECODABLE,
          null,
          "The header " + HEADER + " is not one that this release's load writes.");
    }
  }
}
