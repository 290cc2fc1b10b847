package dev.starloom.benchmarks.harness.workload;

import java.util.stream.IntStream;

/** The rows that a workload must become. */
public record Truth(Workload workload, Keys keys) {

  /** What a row's three references hold. */
  public enum Keys {
    /** Without a join. */
    NATURAL,
    /** Those of the versions that were valid when it was sold. */
    SURROGATE,
    /** The same, after {@link Workload#backDatedHotStore}. */
    RESTATED
  }

  private static final long RESTATED_KEY = Workload.backDatedHotStore().key();

  public static Truth joined(Workload workload) {
    return new Truth(workload, Keys.SURROGATE);
  }

  public int facts() {
    return workload.facts();
  }

  public Sale row(int id) {
    Sale sale = workload.sale(id);
    if (keys == Keys.NATURAL) {
      return sale;
    }
    boolean moved = keys == Keys.RESTATED && sale.store() == Workload.HOT_STORE;
    return sale.referringTo(
        workload.keyAt(Dimension.CUSTOMER, sale.customer(), sale.soldAt()),
        workload.keyAt(Dimension.PRODUCT, sale.product(), sale.soldAt()),
        moved ? RESTATED_KEY : workload.keyAt(Dimension.STORE, sale.store(), sale.soldAt()));
  }

  public long checksum() {
    return IntStream.rangeClosed(1, facts()).mapToLong(id -> row(id).digest()).sum();
  }
}
