package dev.starloom.topology;

import dev.starloom.model.Model;
import dev.starloom.rules.Plan;
import dev.starloom.schemas.SchemaRegistry;
import java.util.function.Function;

/**
 * What all tasks of a topology share.
 *
 * @param partitions of the hops
 * @param topicIds gives a topic's present id
 */
record Wiring(
    Plan plan,
    Topics topics,
    SchemaRegistry registry,
    int partitions,
    Function<String, String> topicIds) {
  Model model() {
    return plan.model();
  }
}
