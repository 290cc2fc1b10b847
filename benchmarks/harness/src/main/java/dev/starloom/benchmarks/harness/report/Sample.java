package dev.starloom.benchmarks.harness.report;

import dev.starloom.benchmarks.harness.results.Measurement;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** The runs of one contender at one size. There is at least one. */
record Sample(List<Measurement> runs) {

  static Optional<Sample> of(List<Measurement> runs) {
    return runs.isEmpty() ? Optional.empty() : Optional.of(new Sample(runs));
  }

  static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  double median(ToDoubleFunction<Measurement> figure) {
    return median(runs.stream().mapToDouble(figure));
  }

  double min(ToDoubleFunction<Measurement> figure) {
    return runs.stream().mapToDouble(figure).min().orElseThrow();
  }

  double max(ToDoubleFunction<Measurement> figure) {
    return runs.stream().mapToDouble(figure).max().orElseThrow();
  }

  int facts() {
    return runs.get(0).facts();
  }

  double rate() {
    return median(Measurement::rate);
  }

  double peakMegabytes() {
    return median(run -> run.usage().peakMegabytes());
  }
}
