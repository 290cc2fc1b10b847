package dev.starloom.topology;

import dev.starloom.rules.Key;
import dev.starloom.rules.Packer;
import dev.starloom.rules.Unpacker;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * How a waiter learns that the topology has dealt with a hop. It writes a barrier to one partition,
 * and the task replies, in the transaction that completes the work of every message before it.
 */
public final class Barriers {
  /** The id of a barrier that a task sends to itself, and that gets no reply. */
  static final long NUDGE = 0;

  static final Key NO_ROW = new Key(new byte[0]);

  private Barriers() {}

  /** A barrier for a partition of one of {@link Topics#hops}. Its id must not be 0. */
  public static ProducerRecord<byte[], byte[]> barrier(TopicPartition hop, long id) {
    return new ProducerRecord<>(
        hop.topic(), hop.partition(), NO_ROW.bytes(), Parcel.of(NO_ROW, new Message.Barrier(id)));
  }

  /** The id of the barrier that a record of {@link Topics#replies} replies to, given its key. */
  public static long repliedTo(byte[] key) {
    return Unpacker.stamped(key).fixed();
  }

  static byte[] replyKey(long id) {
    return Packer.stamped().fixed(id).toBytes();
  }
}
