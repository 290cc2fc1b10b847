package dev.starloom.benchmarks.flink;

/**
 * A peer's command line.
 *
 * @param sources the prefix of the filled topics
 * @param name the prefix of the output topic and the transactions
 */
record Run(String kafka, String registry, String sources, String name, String stateDirectory) {
  static Run of(String[] args) {
    if (args.length != 5) {
      System.err.println("Arguments: KAFKA REGISTRY SRC NAME STATE_DIR");
      System.exit(2);
    }
    return new Run(args[0], args[1], args[2], args[3], args[4]);
  }

  String source(String table) {
    return sources + "." + table;
  }

  String output() {
    return name + ".fact.sales";
  }
}
