package dev.starloom.topology;

import dev.starloom.rules.Key;
import dev.starloom.rules.Packer;

/**
 * The keys of a task's store. All that is known of one row has that row's {@link Key} as its
 * prefix; a fact is stored under its key alone. The task's own bookkeeping starts with a zero byte,
 * which no subject's number does.
 */
final class StoreKeys {
  static final byte[] JOBS = {0, 'J'};

  private StoreKeys() {}

  /** A page of the row that this task owns, or of its copy of another task's timeline. */
  static Key page(Key row, boolean copy, int page) {
    return row.extended(new Packer(8).tag(copy ? 'C' : 'O').number(page).toBytes());
  }

  /** A sealed chunk of a row's postings, or with -1 their head. */
  static Key postings(Key row, int chunk) {
    return row.extended(new Packer(8).tag('P').number(chunk).toBytes());
  }

  static Key bucketChunk(int subject, int bucket, long chunk) {
    return new Key(own('B').number(subject).number(bucket).fixed(chunk).toBytes());
  }

  static Key bucketBounds(int subject) {
    return new Key(own('b').number(subject).toBytes());
  }

  static Key job(long number) {
    return new Key(new Packer(10).raw(JOBS).fixed(number).toBytes());
  }

  static Key mark(String topic) {
    return new Key(own('M').text(topic).toBytes());
  }

  static Key decoderMemory(String source, byte[] key) {
    return new Key(own('D').text(source).raw(key).toBytes());
  }

  private static Packer own(char kind) {
    return new Packer(24).tag(0).tag(kind);
  }
}
