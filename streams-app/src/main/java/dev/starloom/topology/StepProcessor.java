package dev.starloom.topology;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Step}: drops repeated records, gives it time for its jobs, and paces the commits.
 */
final class StepProcessor implements Processor<byte[], byte[], Outbox.Address, byte[]> {
  private final Wiring wiring;
  private final String name;
  private final Function<Task, Step> steps;
  private @Nullable Running running;

  /**
   * @param name of the step, and of its store
   */
  StepProcessor(Wiring wiring, String name, Function<Task, Step> steps) {
    this.wiring = wiring;
    this.name = name;
    this.steps = steps;
  }

  static String hookName(String step) {
    return step + "-commit";
  }

  @Override
  public void init(ProcessorContext<Outbox.Address, byte[]> context) {
    // A task whose transaction failed is initialised again, and must remember nothing of it.
    running = new Running(context);
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    requireNonNull(running).process(record);
  }

  @Override
  public void close() {
    running = null;
  }

  private final class Running {
    private final ProcessorContext<Outbox.Address, byte[]> context;
    private final Pace pace = Pace.ofThisThread();
    private final TaskStore store;
    private final Outbox outbox;
    private final Marks marks;
    private final Step step;
    private @Nullable Cancellable ticking;
    private boolean consumed;
    private boolean uncommitted;

    Running(ProcessorContext<Outbox.Address, byte[]> context) {
      this.context = context;
      store = new TaskStore(context.getStateStore(name));
      outbox = new Outbox(context, name, wiring.partitions());
      marks = new Marks(store, wiring.topicIds());
      Activity activity = Activity.in(context.appConfigs());
      long cacheBytes = Budgets.timelineBytes(context.appConfigs()) / wiring.partitions();
      step =
          steps.apply(
              new Task(wiring, context.taskId().partition(), store, outbox, cacheBytes, activity));
      context.<CommitHook>getStateStore(hookName(name)).beforeCommit(context, this::beforeCommit);
      if (step.isBusy()) {
        startTicking();
      }
    }

    void process(Record<byte[], byte[]> record) {
      long start = System.nanoTime();
      for (Incoming each : contents(record)) {
        if (marks.isNew(each)) {
          step.process(each);
          store.flushIfFull();
        }
      }
      pace.worked(start, System.nanoTime());
      consumed = true;
      uncommitted = true;
      if (ticking == null) {
        startTicking();
      }
    }

    private List<Incoming> contents(Record<byte[], byte[]> record) {
      Bundle bundle = Bundle.in(record.headers());
      if (bundle != null) {
        return bundle.records();
      }
      RecordMetadata place = context.recordMetadata().orElseThrow();
      return List.of(
          new Incoming(
              place.topic(),
              place.partition(),
              place.offset(),
              record.timestamp(),
              record.key(),
              record.value(),
              record.headers()));
    }

    private void tick() {
      if (!consumed) {
        // Only the offsets in a transaction let Kafka fence a task that has moved elsewhere.
        step.nudge();
        context.commit();
        stopTicking();
        return;
      }
      boolean busy = step.isBusy();
      long start = System.nanoTime();
      boolean awaited = step.work();
      long end = System.nanoTime();
      pace.ticking(end);
      if (busy) {
        pace.worked(start, end);
        uncommitted = true;
      }
      if (step.isBusy()) {
        pace.jobsLeft(end);
      }
      if (awaited || (uncommitted && pace.hasTimeToCommit(end))) {
        context.commit();
        uncommitted = false;
      }
      if (!uncommitted && !step.isBusy()) {
        // Streams commits after every punctuation, so an idle task must have none.
        stopTicking();
      }
    }

    private void beforeCommit() {
      store.flush();
      outbox.flush();
      pace.committing(System.nanoTime());
      uncommitted = false;
    }

    private void startTicking() {
      pace.ticking(System.nanoTime());
      ticking = context.schedule(Pace.TICK, PunctuationType.WALL_CLOCK_TIME, time -> tick());
    }

    private void stopTicking() {
      requireNonNull(ticking).cancel();
      ticking = null;
    }
  }
}
