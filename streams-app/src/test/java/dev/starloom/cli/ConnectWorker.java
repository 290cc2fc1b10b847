package dev.starloom.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Kafka's own distributed Connect worker, in a process that has nothing of Starloom's. */
final class ConnectWorker implements AutoCloseable {
  /** The libraries that a plugin must bring itself. */
  private static final Pattern NOT_KAFKAS = Pattern.compile("avro|duckdb|postgresql|debezium");

  private final HttpClient http = HttpClient.newHttpClient();
  private final Path log;
  private final String url;
  private final Process process;

  ConnectWorker(Path directory, String kafka, String pluginPath, Map<String, String> environment)
      throws IOException {
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      url = "http://127.0.0.1:" + free.getLocalPort();
    }
    Path settings =
        Files.writeString(
            directory.resolve("worker.properties"),
            """
            bootstrap.servers=%s
            listeners=%s
            plugin.path=%s
            plugin.discovery=service_load
            config.providers=env
            config.providers.env.class=org.apache.kafka.common.config.provider.EnvVarConfigProvider
            group.id=workers
            key.converter=org.apache.kafka.connect.json.JsonConverter
            value.converter=org.apache.kafka.connect.json.JsonConverter
            config.storage.topic=connect-configs
            config.storage.replication.factor=1
            offset.storage.topic=connect-offsets
            offset.storage.replication.factor=1
            offset.storage.partitions=1
            status.storage.topic=connect-status
            status.storage.replication.factor=1
            status.storage.partitions=1
            """
                .formatted(kafka, url, pluginPath));
    String libraries =
        Arrays.stream(
                Files.readString(Path.of("target/launch/libraries")).split(File.pathSeparator, -1))
            .filter(jar -> !NOT_KAFKAS.matcher(new File(jar).getName()).find())
            .collect(Collectors.joining(File.pathSeparator));
    var builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            libraries,
            "org.apache.kafka.connect.cli.ConnectDistributed",
            settings.toString());
    builder.environment().putAll(environment);
    log = directory.resolve("worker.log");
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  /** Unpacks the build's zip, and returns the directory for a plugin path. */
  static Path unzipPlugin(Path directory) throws IOException {
    Path plugins = Files.createDirectory(directory.resolve("plugins"));
    try (var zips = Files.newDirectoryStream(Path.of("../connectors/target"), "*-plugin.zip");
        FileSystem zip = FileSystems.newFileSystem(zips.iterator().next());
        Stream<Path> entries = Files.walk(zip.getPath("starloom-connectors"))) {
      for (Path entry : entries.toList()) {
        Files.copy(entry, plugins.resolve(entry.toString()));
      }
    }
    return plugins;
  }

  void awaitReady() throws IOException {
    await()
        .atMost(Duration.ofSeconds(120))
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(() -> !process.isAlive() || send("GET", "/health", "").statusCode() == 200);
    assertThat(process.isAlive())
        .as("the worker lives, after:%n%s", Files.readString(log))
        .isTrue();
  }

  /** A call to the REST API that must succeed. */
  String call(String method, String path, String json) throws IOException, InterruptedException {
    HttpResponse<String> response = send(method, path, json);
    assertThat(response.statusCode()).as(response.body()).isBetween(200, 299);
    return response.body();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private HttpResponse<String> send(String method, String path, String json)
      throws IOException, InterruptedException {
    return http.send(
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(json))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
