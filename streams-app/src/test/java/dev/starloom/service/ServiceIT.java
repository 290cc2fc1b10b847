package dev.starloom.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.starloom.cli.Shop;
import java.math.BigDecimal;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceIT {
  @TempDir static Path state;
  private static RunningService shop;

  @BeforeAll
  static void start() {
    shop = RunningService.start(Shop.MODEL, state);
  }

  @AfterAll
  static void stop() {
    shop.close();
  }

  @Test
  void waitReturnsWhileAProducerKeepsWriting() {
    var sent = new AtomicLong();
    var enough = new AtomicBoolean();
    CompletableFuture<Void> producer =
        CompletableFuture.runAsync(
            () -> {
              for (long id = 1; !enough.get(); sent.set(id++)) {
                shop.send(
                    "orders", "{'order_id':%d,'customer_id':'C%<d','amount':1}".formatted(id));
              }
            });
    await().until(() -> sent.get() >= 100);

    try (Session session = Session.open(shop.model(), Options.in(state))) {
      long before = sent.get();
      session.awaitCaughtUp(Duration.ofSeconds(60), waitingFor -> {});

      assertThat(producer).isNotDone();
      assertThat(
              session
                  .query("SELECT count(*) FROM fact_sales WHERE order_id <= ?", before)
                  .values()
                  .get(0))
          .containsExactly(before);
    } finally {
      enough.set(true);
      producer.join();
    }
  }

  @Test
  void valuesKeepTheirTypesOnTheWayToAnotherProcess() {
    Instant moment = Instant.parse("2025-03-30T01:30:00.000001Z");
    String sql =
        "SELECT NULL, true, sum(1), 0.5::float, 1.50, DATE '1500-01-01', ?::timestamptz, 'é', [1, 2], TIMESTAMP '2025-01-01 00:00:00'";

    try (WarehouseReader reader = WarehouseReader.open(shop.model(), Options.in(state))) {
      assertThat(reader.query(sql, moment).values().get(0))
          .containsExactly(
              null,
              true,
              1L,
              0.5,
              new BigDecimal("1.50"),
              LocalDate.of(1500, 1, 1),
              moment,
              "é",
              "[1, 2]",
              Instant.parse("2025-01-01T00:00:00Z"));
      assertThatThrownBy(() -> reader.query("DELETE FROM fact_sales"))
          .hasMessageContaining("read-only");
    }
  }

  @Test
  void aWaitThatRunsOutSaysWhatIsBehind() {
    shop.send("customers", "{'customer_id':'late','city':'Oslo'}");

    try (Session session = Session.open(shop.model(), Options.in(state))) {
      assertThatThrownBy(() -> session.awaitCaughtUp(Duration.ZERO, waitingFor -> {}))
          .isInstanceOf(Failure.class)
          .hasMessageContaining("still waiting for");
    }
  }

  @Test
  void healthIsOpenToAllAndCommandsNeedTheOwnersToken() throws Exception {
    shop.service().awaitWorking();

    assertThat(status("health/live")).isEqualTo(200);
    await().until(() -> status("health/ready") == 200);
    assertThat(status("private/v1/hello")).isEqualTo(403);
    assertThat(Files.getPosixFilePermissions(state.resolve("service.properties")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  private static int status(String path) throws Exception {
    URI route = URI.create(shop.service().addresses().status() + path);
    return ((HttpURLConnection) route.toURL().openConnection()).getResponseCode();
  }
}
