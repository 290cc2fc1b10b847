package dev.starloom.benchmarks.streams;

/**
 * A fact on its way through the joins, with its money in cents. Each reference holds the natural
 * key until its join puts the surrogate key, or {@link #NO_VERSION}, in its place.
 */
record Sale(
    long id,
    long soldAtMillis,
    int quantity,
    long unitPrice,
    long discount,
    long amount,
    long customer,
    long product,
    long store) {

  static final long NO_VERSION = Long.MIN_VALUE;

  Sale withCustomer(long key) {
    return new Sale(id, soldAtMillis, quantity, unitPrice, discount, amount, key, product, store);
  }

  Sale withProduct(long key) {
    return new Sale(id, soldAtMillis, quantity, unitPrice, discount, amount, customer, key, store);
  }

  Sale withStore(long key) {
    return new Sale(
        id, soldAtMillis, quantity, unitPrice, discount, amount, customer, product, key);
  }
}
