package dev.starloom.benchmarks.harness.rig;

import dev.starloom.benchmarks.harness.results.Usage;
import java.util.stream.Stream;

/** Counts what is consumed from the moment when it is made. */
public final class Meter {
  private final Rig rig;
  private final double brokerBefore;
  private final double postgresBefore;
  private final double contenderBefore;

  /**
   * @param running those of the contender's processes that have worked before
   */
  public Meter(Rig rig, Child... running) {
    this.rig = rig;
    brokerBefore = rig.broker().cpuSeconds();
    postgresBefore = rig.postgres().cpuSeconds();
    contenderBefore = cpuSeconds(running);
  }

  public Usage read(Child... contender) {
    return new Usage(
        hundredths(cpuSeconds(contender) - contenderBefore),
        hundredths(rig.broker().cpuSeconds() - brokerBefore),
        hundredths(rig.postgres().cpuSeconds() - postgresBefore),
        Stream.of(contender).mapToLong(Child::peakKilobytes).sum() / 1024);
  }

  private static double cpuSeconds(Child... children) {
    return Stream.of(children).mapToDouble(Child::cpuSeconds).sum();
  }

  private static double hundredths(double seconds) {
    return Math.round(seconds * 100) / 100.0;
  }
}
