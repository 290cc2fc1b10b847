package dev.starloom.metrics;

import dev.starloom.model.Fact;
import dev.starloom.model.Model;
import dev.starloom.service.Service;

/** What one instance knows of itself, without asking any server. */
final class InstanceMetrics {
  private InstanceMetrics() {}

  static void write(Model model, Service service, Scrape scrape) {
    scrape.counter(
        "processed_records_total",
        "Source records and inner messages that this instance has processed.",
        (double) service.activity().records());
    scrape.gauge(
        "active_tasks",
        "Kafka Streams tasks that this instance runs.",
        service.streams().metadataForLocalThreads().stream()
            .mapToInt(thread -> thread.activeTasks().size())
            .sum());
    for (Fact fact : model.facts()) {
      scrape.counter(
          "restated_facts_total",
          "Fact rows that this instance changed because a member or a looked-up row did.",
          (double) service.activity().restated(fact.name()),
          "table",
          fact.table());
    }
    Runtime jvm = Runtime.getRuntime();
    scrape.gauge(
        "heap_used_bytes", "Heap in use.", (double) (jvm.totalMemory() - jvm.freeMemory()));
    scrape.gauge("heap_max_bytes", "The heap's budget.", (double) jvm.maxMemory());
  }
}
