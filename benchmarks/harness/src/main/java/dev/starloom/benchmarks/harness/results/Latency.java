package dev.starloom.benchmarks.harness.results;

import java.util.stream.DoubleStream;

/** From producing a fact to seeing it in the warehouse. */
public record Latency(int factsASecond, double medianMillis, double p99Millis, double maxMillis) {

  public static Latency of(int factsASecond, double[] millis) {
    double[] sorted = DoubleStream.of(millis).sorted().toArray();
    return new Latency(
        factsASecond, percentile(sorted, 50), percentile(sorted, 99), percentile(sorted, 100));
  }

  /** By nearest rank. */
  private static double percentile(double[] sorted, long percent) {
    return sorted[(int) ((sorted.length * percent + 99) / 100 - 1)];
  }
}
