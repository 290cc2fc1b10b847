package dev.starloom.benchmarks.harness;

import dev.starloom.benchmarks.harness.output.FactTopic;
import dev.starloom.benchmarks.harness.output.TopicWatch;
import dev.starloom.benchmarks.harness.results.Measurement;
import dev.starloom.benchmarks.harness.results.Part;
import dev.starloom.benchmarks.harness.results.Usage;
import dev.starloom.benchmarks.harness.results.Verdict;
import dev.starloom.benchmarks.harness.rig.Child;
import dev.starloom.benchmarks.harness.rig.Feed;
import dev.starloom.benchmarks.harness.rig.Meter;
import dev.starloom.benchmarks.harness.rig.Patience;
import dev.starloom.benchmarks.harness.rig.Sources;
import dev.starloom.benchmarks.harness.workload.Dimension;
import dev.starloom.benchmarks.harness.workload.Truth;
import dev.starloom.benchmarks.harness.workload.Version;
import dev.starloom.benchmarks.harness.workload.Workload;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows a contender from its {@code Ready} line to its last commit to the fact topic. */
final class TopicLoad implements AutoCloseable {
  private final Run run;
  private final Sources sources;
  private final Child child;
  private final Instant ready;
  private final Patience patience;
  private final TopicWatch watch;
  private final FactTopic topic;
  private @Nullable Long lateAfter;

  TopicLoad(Run run, Sources sources, Child child) {
    this.run = run;
    this.sources = sources;
    this.child = child;
    ready = child.awaitReady(run.options().timeout());
    patience = run.patience(child);
    watch = new TopicWatch(run.rig().broker(), run.factTopic());
    topic = new FactTopic(run.rig(), run.factTopic(), sources.workload().facts());
  }

  /** For a peer: until no fact is missing, or it has fallen idle without them. */
  Measurement untilComplete(Truth truth, Meter meter) {
    sendAnyLateRecords();
    long needed = truth.facts();
    while (true) {
      boolean working = restAt(needed);
      long checked = watch.offsets();
      Measurement measurement = measure(truth.facts(), ready, truth, meter);
      if (measurement.verdict().missing() == 0 || !working) {
        return measurement;
      }
      needed = checked + 1;
    }
  }

  /** For Starloom, which may emit a fact again, and so has to say when it is done. */
  Measurement untilCaughtUp(Starloom starloom, Meter meter) {
    sendAnyLateRecords();
    Truth truth = Truth.joined(sources.workload());
    restAt(truth.facts());
    starloom.awaitCaughtUp();
    return measure(truth.facts(), ready, truth, meter);
  }

  /** From producing one back-dated version to the last of the facts that it moves. */
  Measurement restate(Starloom starloom) {
    Workload workload = sources.workload();
    long before = watch.offsets();
    var meter = new Meter(run.rig(), child);
    Instant start;
    try (Feed feed = Feed.live(run.rig().broker(), sources)) {
      feed.send(List.of(Workload.backDatedHotStore()));
      start = Instant.now();
    }
    restAt(before + workload.hotFacts());
    starloom.awaitCaughtUp();
    return measure(workload.hotFacts(), start, new Truth(workload, Truth.Keys.RESTATED), meter);
  }

  @Override
  public void close() {
    try (watch) {
      topic.close();
    }
  }

  private void sendAnyLateRecords() {
    if (run.part() != Part.LATE) {
      return;
    }
    Workload workload = sources.workload();
    List<Version> late =
        Stream.of(Dimension.values())
            .flatMap(dimension -> workload.late(dimension).stream())
            .toList();
    try (Feed feed = Feed.bulk(run.rig().broker(), sources)) {
      patience.until("half of the facts", () -> watch.offsets() >= workload.facts() / 2);
      lateAfter = watch.offsets();
      feed.send(late);
    }
  }

  private boolean restAt(long offsets) {
    return patience.untilRest(watch::offsets, () -> watch.offsets() >= offsets);
  }

  private Measurement measure(int facts, Instant start, Truth truth, Meter meter) {
    Usage usage = meter.read(child);
    Verdict verdict = topic.check(truth, patience);
    var measurement =
        Measurement.of(facts, start, watch.lastAdvance(), usage, verdict, watch.offsets());
    return lateAfter == null ? measurement : measurement.withLateAfter(lateAfter);
  }
}
