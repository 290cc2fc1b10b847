package dev.starloom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cli.Program.Outcome;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class MainTest {
  @TempDir Path directory;
  private String model;

  @BeforeEach
  void writeModel() throws IOException {
    model = Files.writeString(directory.resolve("shop.yaml"), Shop.MODEL).toString();
  }

  private static Outcome call(String... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status = Main.execute(new PrintWriter(out), new PrintWriter(err), arguments);
    return new Outcome(status, out.toString(), err.toString());
  }

  @Test
  void everyVerbsHelpHasAnExample() {
    assertThat(new CommandLine(Main.class).getSubcommands().keySet())
        .contains("run", "load", "wait", "query", "check")
        .allSatisfy(
            verb ->
                assertThat(call(verb, "--help").ok())
                    .containsSubsequence("Example", "starloom " + verb));
  }

  @Test
  void aMisspeltOptionGetsASuggestionAndItsPasswordIsNotRepeated() {
    Outcome outcome = call("run", model, "--warehose=jdbc:postgresql://db/x?password=t0psecret");

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("--warehouse").doesNotContain("t0psecret");
  }

  @Test
  void aWrongModelIsStatusTwoWithoutAStackTrace() throws IOException {
    Files.writeString(Path.of(model), Shop.MODEL.replace("source: orders", "source: ordres"));

    Outcome outcome = call("check", model);

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("shop.yaml:12", "ordres").doesNotContain("\tat ");
  }

  @Test
  void checkAndQueryCreateNothing() {
    assertThat(call("check", model).ok()).contains("ok   warehouse", "fact_sales");
    assertThat(call("query", model, "SELECT 1").err()).contains("There is no warehouse");
    assertThat(directory.resolve(".starloom")).doesNotExist();
  }

  @Test
  void theSinksJsonHasVariablesInPlaceOfSecrets() throws IOException {
    Path config =
        Files.writeString(directory.resolve("c.properties"), "kafka.ssl.key.password=k3y");

    String json =
        call(
                "connectors",
                model,
                "--kafka=broker:9092",
                "--registry=http://registry:8081",
                "--warehouse=jdbc:postgresql://db/dwh?password=pa55",
                "--config=" + config)
            .ok();

    assertThat(json)
        .contains(
            "${env:STARLOOM_WAREHOUSE}", "${env:STARLOOM_KAFKA_SSL_KEY_PASSWORD}", "broker:9092")
        .doesNotContain("k3y", "pa55");
  }

  @Test
  void completionKnowsTheOptions() {
    assertThat(call("completion").ok()).contains("--no-sink", "--warehouse");
  }
}
