package dev.starloom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cli.Program.Outcome;
import dev.starloom.connectors.PostgresServer;
import dev.starloom.embedded.EmbeddedBroker;
import dev.starloom.embedded.EmbeddedRegistry;
import dev.starloom.embedded.SecuredCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Acceptance cases on a cluster that is not the service's own. The checker is kept outside the
 * repository, so only {@code .ci/run} runs this class, and names the checker's folder.
 */
class EstateCheck {
  /** Debian's PyYAML is only for Debian's Python, which need not be the first on the path. */
  private static final String CHECKER =
      """
      python=python3
      "$python" -c 'import yaml' 2>/dev/null || python=/usr/bin/python3
      exec "$python" "$CHECKER" "$@"
      """;

  /** The checker gives every verb the same options, and some are for {@code run} alone. */
  private static final String WRAPPER =
      """
      #!/bin/sh
      [ "$1" != run ] || set -- "$@" $RUN_OPTIONS
      exec sh "$PROGRAM" "$@"
      """;

  private static Path acceptance;

  @TempDir Path directory;

  @BeforeAll
  static void findTheChecker() {
    String folder = System.getProperty("acceptance");
    assertThat(folder).as("-Dacceptance, the checker's folder").isNotBlank();
    acceptance = Path.of(folder).toAbsolutePath();
    assertThat(acceptance.resolve("check")).isRegularFile();
  }

  @Test
  void aCasePassesThroughABrokerWithSaslOverTls() throws Exception {
    try (var cluster = new SecuredCluster(directory);
        Program checker = checker()) {
      cluster.allowModel("ledger");
      checker
          .file("prod.properties", cluster.config())
          .with("KAFKA_PASSWORD", SecuredCluster.KAFKA_PASSWORD);

      assertPasses(
          checker,
          "ledger-rejects",
          "--kafka=" + cluster.kafka(),
          "--registry=" + cluster.registry(),
          "--config=prod.properties");
    }
  }

  @Test
  void aCasePassesThroughThePluginOnADistributedWorker() throws Exception {
    String plugins = ConnectWorker.unzipPlugin(directory).toString();
    try (PostgresServer postgres = PostgresServer.start();
        var broker = EmbeddedBroker.start(directory.resolve("broker"), 0, 1 << 20, Map.of());
        var worker =
            new ConnectWorker(
                directory,
                broker.address(),
                plugins,
                Map.of("STARLOOM_WAREHOUSE", postgres.url("postgres")));
        EmbeddedRegistry registry = registryOn(broker);
        Program starloom = new Program(directory);
        Program checker = checker().with("RUN_OPTIONS", "--no-sink")) {
      String kafka = "--kafka=" + broker.address();
      String schemas = "--registry=" + registry.url();
      String warehouse = "--warehouse=" + postgres.url("postgres");
      String model = acceptance.resolve("cases/every-scd-type/model.yaml").toString();
      String connector =
          starloom.call("connectors", model, "--state=unused", kafka, schemas, warehouse).ok();
      worker.awaitReady();
      worker.call("POST", "/connectors", connector);

      assertPasses(checker, "every-scd-type", kafka, schemas, warehouse);

      assertThat(worker.call("GET", "/connectors/history-warehouse/status", ""))
          .contains("RUNNING")
          .doesNotContain("FAILED");
      assertThat(worker.call("GET", "/connectors/history-warehouse/topics", ""))
          .as("the topics of which the worker's task has had records")
          .contains("history.dim.customer", "history.fact.orders");
    }
  }

  private Program checker() throws IOException {
    Path wrapper = Files.writeString(directory.resolve("starloom"), WRAPPER);
    Files.setPosixFilePermissions(wrapper, PosixFilePermissions.fromString("rwx------"));
    return new Program(Files.writeString(directory.resolve("check"), CHECKER), directory)
        .with("CHECKER", acceptance.resolve("check").toString())
        .with("STARLOOM", wrapper.toString())
        .with("PROGRAM", Program.PACKAGED.toString());
  }

  private static void assertPasses(Program checker, String name, String... options) {
    var arguments =
        new ArrayList<>(List.of("--live", acceptance.resolve("cases/" + name).toString(), "--"));
    arguments.addAll(List.of(options));

    Outcome check = checker.call(arguments.toArray(String[]::new));

    assertThat(check.out()).as(check.err()).contains("1 passed, 0 failed");
    assertThat(check.status()).isZero();
  }

  private static EmbeddedRegistry registryOn(EmbeddedBroker broker) throws Exception {
    Map<String, Object> kafka = Map.of("bootstrap.servers", broker.address());
    try (Admin admin = Admin.create(kafka)) {
      admin.createTopics(List.of(EmbeddedRegistry.topic("_schemas"))).all().get();
    }
    return EmbeddedRegistry.start(kafka, "_schemas", 0);
  }
}
