package dev.starloom.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.starloom.service.RunningService;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsIT {
  private static final String MODEL =
      """
      name: shop
      sources:
        crm: {record_time: at}
        orders: {}
      dimensions:
        customer:
          table: Our Customers
          key: {id: int}
          timelines: on_demand
          attributes: {city: {type: string, scd: 2}}
          sources: {crm: [city]}
      facts:
        sales:
          source: orders
          key: {no: int}
          event_time: at
          references:
            customer: {by: [buyer]}
            payer: {dimension: customer, by: [payer], on_missing: reject}
      """;

  private static RunningService star;
  private static Map<String, Double> metrics;

  @BeforeAll
  static void loadAndScrape(@TempDir Path state) {
    star = RunningService.start(MODEL, state);
    Metrics.serve(star.model(), star.service());
    star.send("crm", "{'id':1,'city':'Oslo','at':'2025-01-01'}");
    star.awaitCaughtUp();
    star.send(
        "orders",
        "{'no':1,'buyer':1,'payer':1,'at':'2025-02-01'}",
        "{'no':2,'buyer':1,'payer':1,'at':'2025-04-01'}",
        "{'no':3,'buyer':8,'payer':1,'at':'2025-02-01'}",
        "{'no':4,'buyer':1,'payer':9,'at':'2025-02-01'}",
        "{'no':'five'}",
        "{'no':'six'}");
    star.awaitCaughtUp();
    star.send("crm", "{'id':1,'city':'Lyon','at':'2025-03-01'}");
    star.awaitCaughtUp();
    // A scrape leaves out what a busy machine has not read in time.
    metrics =
        await()
            .atMost(Duration.ofSeconds(60))
            .until(
                () -> scrape("metrics"),
                found ->
                    found.get("ready") == 1
                        && found.containsKey("source_records_total")
                        && found.containsKey("parked_facts{table='fact_sales'}"));
  }

  @AfterAll
  static void stop() {
    star.close();
  }

  @Test
  void countsWhatIsStuck() {
    assertThat(metrics)
        .containsEntry("parked_facts{table='fact_sales'}", 2.0)
        .containsEntry("inferred_members{table='Our Customers'}", 1.0)
        .containsEntry("rejects{kind='unmatched',table='fact_sales'}", 1.0)
        .containsEntry("rejects{kind='invalid',table='fact_sales'}", 2.0)
        .containsEntry("rejects{kind='invalid',table='Our Customers'}", 0.0);
    assertThat(metrics.get("oldest_parked_seconds{table='fact_sales'}")).isPositive();
  }

  @Test
  void countsWhatHasPassed() {
    assertThat(metrics)
        .containsEntry("source_records_total", 8.0)
        .containsEntry("source_lag_records{topic='shop.source.orders'}", 0.0)
        .containsEntry("rows{table='fact_sales'}", 3.0)
        .containsEntry("written_rows_total{table='fact_sales'}", 4.0)
        .containsEntry("rows{table='Our Customers'}", 4.0);
    assertThat(metrics.get("freshness_seconds")).isPositive();
  }

  @Test
  void factThatOnlyWaitedForAnAnswerIsNotCountedAsRestated() {
    assertThat(metrics).containsEntry("restated_facts_total{table='fact_sales'}", 1.0);
  }

  @Test
  void instanceRouteLeavesOutWhatAllInstancesShare() throws IOException {
    assertThat(scrape("metrics/instance"))
        .containsEntry("active_tasks", 12.0)
        .doesNotContainKeys("freshness_seconds", "source_records_total");
  }

  @Test
  void runbookListsEveryMetric() throws IOException {
    assertThat(Files.readString(Path.of("../docs/runbook.md")))
        .contains(
            metrics.keySet().stream()
                .map(key -> "`starloom_" + key.replaceAll("\\{.*", ""))
                .toList());
  }

  /** The samples, without the prefix of their names and with ' for ". */
  private static Map<String, Double> scrape(String path) throws IOException {
    try (InputStream in =
        URI.create(star.service().addresses().status() + path).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8)
          .replace('"', '\'')
          .lines()
          .filter(line -> !line.startsWith("#"))
          .collect(
              toMap(
                  line -> line.substring("starloom_".length(), line.lastIndexOf(' ')),
                  line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))));
    }
  }
}
