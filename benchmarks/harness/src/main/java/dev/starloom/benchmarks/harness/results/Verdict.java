package dev.starloom.benchmarks.harness.results;

import org.jspecify.annotations.Nullable;

/**
 * An output against the truth.
 *
 * @param wrong how many rows differ; null for a table, of which only the checksum is compared
 */
public record Verdict(
    long rows, long missing, @Nullable Long wrong, long checksum, long trueChecksum) {

  /** How many rows there should be. */
  public int facts() {
    return (int) (rows + missing);
  }

  public boolean exact() {
    return missing == 0 && checksum == trueChecksum && (wrong == null || wrong == 0);
  }
}
