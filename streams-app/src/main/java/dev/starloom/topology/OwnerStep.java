package dev.starloom.topology;

import static java.util.Objects.requireNonNull;

import dev.starloom.rules.Key;
import dev.starloom.rules.Packer;
import java.time.Duration;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A step that owns rows: it takes {@link Message}s, does {@link Job}s and replies to barriers. */
final class OwnerStep implements Step {
  /** The rules of one kind of owner. */
  interface Owner {
    void receive(Key row, Message message);

    /** Does a bounded part of a job, and returns what is left of it. */
    @Nullable Job work(Job job);

    /** What it knows of a row, as the record that {@link Explanations} says. */
    Record explain(Key row, Message.Explain question);
  }

  /** With more jobs than this, each message waits for some, so that memory stays bounded. */
  private static final int MAX_JOBS = 10_000;

  private static final long SLICE_NANOS = Duration.ofMillis(40).toNanos();

  private final Task task;
  private final String hop;
  private final Jobs jobs;
  private final Owner owner;
  private boolean replied;

  /**
   * @param hop a topic that this step reads
   */
  OwnerStep(Task task, String hop, BiFunction<Task, Jobs, Owner> owners) {
    this.task = task;
    this.hop = hop;
    jobs = new Jobs(task.store());
    owner = owners.apply(task, jobs);
  }

  @Override
  public void process(Incoming record) {
    Parcel.open(requireNonNull(record.value()), this::receive);
  }

  private void receive(Key row, Message message) {
    task.activity().countRecord();
    if (message instanceof Message.Barrier barrier) {
      jobs.addBarrier(barrier.id());
    } else if (message instanceof Message.Explain question) {
      Explanations.reply(task, question, () -> owner.explain(row, question));
    } else {
      owner.receive(row, message);
    }
    for (int i = 0; i < 2 && jobs.size() > MAX_JOBS; i++) {
      jobs.step(owner::work);
    }
    task.store().flushIfFull();
  }

  @Override
  public boolean isBusy() {
    return jobs.size() > 0;
  }

  @Override
  public boolean work() {
    long start = System.nanoTime();
    while (isBusy() && System.nanoTime() - start < SLICE_NANOS) {
      jobs.step(owner::work);
      task.store().flushIfFull();
    }
    replied = false;
    jobs.releaseBarriers(this::reply);
    return replied;
  }

  @Override
  public void nudge() {
    task.outbox()
        .hop(hop)
        .to(task.partition(), Barriers.NO_ROW, new Message.Barrier(Barriers.NUDGE));
  }

  private void reply(long barrier) {
    if (barrier != Barriers.NUDGE) {
      task.outbox()
          .send(task.topics().replies(), Barriers.replyKey(barrier), Packer.stamped().toBytes());
      replied = true;
    }
  }
}
