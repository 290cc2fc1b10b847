package dev.starloom.topology;

import dev.starloom.model.Model;
import dev.starloom.rules.Plan;
import dev.starloom.schemas.TableSpec;

/**
 * What the parts of one step's task share.
 *
 * @param cacheBytes its share of the heap for timelines
 */
record Task(
    Wiring wiring,
    int partition,
    TaskStore store,
    Outbox outbox,
    long cacheBytes,
    Activity activity) {
  Plan plan() {
    return wiring.plan();
  }

  Model model() {
    return wiring.model();
  }

  Topics topics() {
    return wiring.topics();
  }

  Output output(TableSpec table) {
    return new Output(outbox, wiring.registry(), table);
  }
}
