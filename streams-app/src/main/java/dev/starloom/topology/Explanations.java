package dev.starloom.topology;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.starloom.rules.ExplainedFact;
import dev.starloom.rules.ExplainedMember;
import dev.starloom.rules.FactPlan;
import dev.starloom.rules.Key;
import dev.starloom.rules.Packer;
import dev.starloom.rules.Times;
import dev.starloom.rules.Unpacker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How {@code explain} reaches a row's owner, on whichever instance that is. A question takes the
 * way of the row's records, and the reply comes on {@link Topics#replies} like that to a barrier.
 */
public final class Explanations {
  private static final Logger LOG = LoggerFactory.getLogger(Explanations.class);

  /** Jackson's start is paid for by the first question, and not by every service. */
  private static final class Json {
    static final ObjectMapper MAPPER = ReportJson.mapper();
  }

  private Explanations() {}

  /**
   * Asks for an {@link ExplainedMember}.
   *
   * @param until the time at which its history is to end
   * @param most how many versions, and records of each source, are wanted
   */
  public static ProducerRecord<byte[], byte[]> ofMember(
      Topics topics, long id, Key member, long until, int most) {
    return new ProducerRecord<>(
        topics.members(),
        member.bytes(),
        Parcel.of(member, new Message.Explain(id, member, until, most)));
  }

  /**
   * Asks for an {@link ExplainedFact}, by the hop that does not queue behind a backlog of facts.
   */
  public static ProducerRecord<byte[], byte[]> ofFact(
      Topics topics, long id, FactPlan plan, Key fact) {
    // An array's elements are kept with their record.
    Key record = Key.of(plan, fact.parts(plan.fact().key().size()));
    return new ProducerRecord<>(
        topics.timelines(),
        Neighbourhoods.partitionKey(record),
        Parcel.of(record, new Message.Explain(id, fact, Times.LATEST, 1)));
  }

  /** Reads the value of a reply. Empty if the owner failed, and has logged why. */
  public static <T extends Record> Optional<T> read(byte[] reply, Class<T> kind) {
    Unpacker in = Unpacker.stamped(reply);
    try {
      return in.hasMore() ? Optional.of(Json.MAPPER.readValue(in.rest(), kind)) : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void reply(Task task, Message.Explain question, Supplier<Record> answer) {
    Packer reply = Packer.stamped();
    try {
      reply.raw(Json.MAPPER.writeValueAsBytes(answer.get()));
    } catch (IOException | RuntimeException e) {
      // The question stays in the hop, so one that stopped the task would do so at every start.
      LOG.warn("A row could not be explained.", e);
    }
    task.outbox().send(task.topics().replies(), Barriers.replyKey(question.id()), reply.toBytes());
  }
}
