package dev.starloom.benchmarks.harness.output;

import dev.starloom.benchmarks.harness.results.Verdict;
import dev.starloom.benchmarks.harness.workload.Sale;
import dev.starloom.benchmarks.harness.workload.Truth;

/** The last row of each fact, as its digest. */
final class Tally {
  private static final int ABSENT = 0;

  private final int[] digests;
  private long strays;

  Tally(int facts) {
    digests = new int[facts + 1];
  }

  void put(Sale row) {
    set(row.id(), row.digest());
  }

  void delete(long id) {
    set(id, ABSENT);
  }

  Verdict against(Truth truth) {
    long missing = 0;
    long wrong = strays;
    long checksum = 0;
    long trueChecksum = 0;
    for (int id = 1; id <= truth.facts(); id++) {
      int expected = truth.row(id).digest();
      checksum += digests[id];
      trueChecksum += expected;
      if (digests[id] == ABSENT) {
        missing++;
      } else if (digests[id] != expected) {
        wrong++;
      }
    }
    return new Verdict(truth.facts() - missing, missing, wrong, checksum, trueChecksum);
  }

  private void set(long id, int digest) {
    if (id >= 1 && id < digests.length) {
      digests[(int) id] = digest;
    } else {
      strays++;
    }
  }
}
