package dev.starloom.loading;

/** Hears how a load is getting on. */
public interface Onlooker {

  /** A step, such as "Checking orders.csv", has come this far. A share of 1 ends it. */
  void progress(String step, double share);

  /** Something that stops nothing, but may not be what the user meant. */
  void warning(String sentence);

  /** What the warehouse is still behind with. */
  void waitingFor(String what);
}
