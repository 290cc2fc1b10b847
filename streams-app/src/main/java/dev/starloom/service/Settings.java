package dev.starloom.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Range.between;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import java.io.IOException;
import java.io.StringReader;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** The {@code --config} file: each part's native settings under its prefix, and Starloom's own. */
public final class Settings {
  private static final String PARTITIONS = "starloom.partitions";
  private static final String SINK_TASKS = "starloom.sink.tasks";
  private static final String ROCKSDB_MB = "starloom.memory.rocksdb.mb";
  private static final String DUCKDB_MB = "starloom.memory.duckdb.mb";
  private static final String HTTP_HOST = "starloom.http.host";
  private static final String HTTP_PORT = "starloom.http.port";
  private static final String HTTP_TOKEN = "starloom.http.token";
  private static final String BROKER_PORT = "starloom.broker.port";
  private static final String REGISTRY_PORT = "starloom.registry.port";

  private static final ConfigDef OWN =
      new ConfigDef()
          .define(PARTITIONS, INT, 4, atLeast(1), MEDIUM, "Partitions of the topics it creates.")
          .define(SINK_TASKS, INT, 2, atLeast(1), MEDIUM, "Sink tasks in this instance.")
          .define(ROCKSDB_MB, INT, 256, atLeast(16), MEDIUM, "Memory of all local stores.")
          .define(DUCKDB_MB, INT, 512, atLeast(64), MEDIUM, "Memory of a DuckDB warehouse.")
          .define(HTTP_HOST, STRING, "127.0.0.1", MEDIUM, "Address of the service's routes.")
          .define(HTTP_PORT, INT, 0, between(0, 65_535), MEDIUM, "Their port; 0 is any.")
          .define(HTTP_TOKEN, STRING, "", MEDIUM, "The password of the status page.")
          .define(BROKER_PORT, INT, 0, between(0, 65_535), MEDIUM, "Of the embedded broker.")
          .define(REGISTRY_PORT, INT, 0, between(0, 65_535), MEDIUM, "Of the embedded registry.");

  private static final Pattern VARIABLE = Pattern.compile("\\$\\{env:([^}]*)}");

  public static final Settings DEFAULTS = new Settings(Map.of());

  private final Map<String, String> all;
  private final Map<String, Object> own;

  /** The parts that take native settings. */
  public enum Part {
    /** Every Kafka client, those of Streams, Connect and Debezium included. */
    KAFKA,
    STREAMS,
    /** The built-in Connect worker. */
    CONNECT,
    DEBEZIUM,
    /** The registry's client. */
    REGISTRY,
    /** The embedded broker. */
    BROKER;

    String prefix() {
      return name().toLowerCase(Locale.ROOT) + ".";
    }
  }

  private Settings(Map<String, String> all) {
    this.all = Map.copyOf(all);
    own = OWN.parse(all);
  }

  /** Settings under their full names, such as {@code kafka.security.protocol}. */
  public static Settings of(Map<String, String> settings) {
    return checked("The settings", settings, new ArrayList<>());
  }

  /** Reads a properties file in UTF-8, and replaces each {@code ${env:NAME}} in its values. */
  public static Settings read(Path file, Map<String, String> environment) {
    var properties = new Properties();
    try {
      properties.load(new StringReader(Files.readString(file, UTF_8).replaceFirst("^\uFEFF", "")));
    } catch (NoSuchFileException e) {
      throw new WrongCall(file + ": there is no such file. Check --config.");
    } catch (IOException | IllegalArgumentException e) {
      throw new WrongCall(file + ": cannot be read as a properties file in UTF-8 (" + e + ").");
    }
    var settings = new TreeMap<String, String>();
    var errors = new ArrayList<String>();
    for (String name : properties.stringPropertyNames()) {
      Matcher variables = VARIABLE.matcher(properties.getProperty(name).strip());
      settings.put(
          name,
          variables.replaceAll(
              variable -> {
                String value = environment.get(variable.group(1));
                if (value == null) {
                  errors.add(name + " needs the variable " + variable.group(1) + ". Set it.");
                }
                return Matcher.quoteReplacement(value == null ? "" : value);
              }));
    }
    return checked(file.toString(), settings, errors);
  }

  private static Settings checked(String place, Map<String, String> settings, List<String> errors) {
    settings.forEach(Secrets::keepIfSecret);
    List<String> prefixes = Arrays.stream(Part.values()).map(Part::prefix).toList();
    for (String name : settings.keySet()) {
      if (name.matches("(kafka|streams|connect)\\.bootstrap\\.servers")) {
        errors.add(name + " is not set here. Use --kafka or STARLOOM_KAFKA.");
      } else if (name.matches("streams\\.(application\\.id|processing\\.guarantee)")) {
        errors.add(name + " cannot be changed. Remove it.");
      } else if (name.startsWith("starloom.") && !OWN.names().contains(name)) {
        errors.add(name + " is unknown. There are " + String.join(", ", OWN.names()) + ".");
      } else if (!name.startsWith("starloom.") && prefixes.stream().noneMatch(name::startsWith)) {
        errors.add(name + " needs one of the prefixes " + String.join(" ", prefixes));
      }
    }
    try {
      if (errors.isEmpty()) {
        return new Settings(settings);
      }
    } catch (ConfigException e) {
      errors.add(e.getMessage());
    }
    throw new WrongCall(String.join("\n", errors.stream().map(e -> place + ": " + e).toList()));
  }

  /** A part's settings, without their prefix. */
  public Map<String, String> forPart(Part part) {
    var settings = new TreeMap<String, String>();
    all.forEach(
        (name, value) -> {
          if (name.startsWith(part.prefix())) {
            settings.put(name.substring(part.prefix().length()), value);
          }
        });
    return settings;
  }

  /** For topics that do not exist yet. */
  int partitions() {
    return number(PARTITIONS);
  }

  /** Empty unless the user chose a count. */
  OptionalInt chosenPartitions() {
    return all.containsKey(PARTITIONS) ? OptionalInt.of(partitions()) : OptionalInt.empty();
  }

  int sinkTasks() {
    return number(SINK_TASKS);
  }

  long rocksDbBytes() {
    return (long) number(ROCKSDB_MB) << 20;
  }

  int duckDbMegabytes() {
    return number(DUCKDB_MB);
  }

  /** Empty unless the user chose one. */
  public String httpToken() {
    return (String) requireNonNull(own.get(HTTP_TOKEN));
  }

  public InetSocketAddress httpAddress() {
    return new InetSocketAddress((String) requireNonNull(own.get(HTTP_HOST)), number(HTTP_PORT));
  }

  int brokerPort() {
    return number(BROKER_PORT);
  }

  int registryPort() {
    return number(REGISTRY_PORT);
  }

  private int number(String name) {
    return (Integer) requireNonNull(own.get(name));
  }
}
