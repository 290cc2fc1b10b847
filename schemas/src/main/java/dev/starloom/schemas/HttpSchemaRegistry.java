package dev.starloom.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.starloom.schemas.RegistryConnection.Answer;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client of Confluent's registry API. It waits for a registry that is down until closed. */
public final class HttpSchemaRegistry implements SchemaRegistry, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HttpSchemaRegistry.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int SCHEMA_NOT_FOUND = 40403;
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 10_000;

  private final List<RegistryConnection> connections;
  private final Map<Registration, Integer> ids = new ConcurrentHashMap<>();
  private final Map<Integer, Schema> schemas = new ConcurrentHashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  private record Registration(String subject, String schema) {}

  /**
   * Connects on first use.
   *
   * @param url one URL, or several of the same registry with commas between them
   * @param settings Confluent's own: {@code basic.auth.user.info}, {@code bearer.auth.token} and
   *     {@code ssl.*}
   */
  public HttpSchemaRegistry(String url, Map<String, String> settings) {
    connections =
        Arrays.stream(url.split(",", -1))
            .map(one -> new RegistryConnection(one.strip(), settings))
            .toList();
  }

  @Override
  public int register(String subject, Schema schema) {
    var registration = new Registration(subject, schema.toString());
    Integer known = ids.get(registration);
    if (known != null) {
      return known;
    }
    String body = JSON.createObjectNode().put("schema", registration.schema()).toString();
    Answer answer = send(versionsOf(subject), body);
    if (answer.status() == 409) {
      throw new RegistryException(
          "The registry at %s finds the new schema of %s incompatible with the one before: %s. Undo the change, or give the model or the target a new name."
              .formatted(address(), subject, reason(answer)));
    }
    int id = accepted(answer, "register a schema for " + subject).required("id").asInt();
    ids.put(registration, id);
    schemas.putIfAbsent(id, schema);
    return id;
  }

  /** An id that is missing is asked for again next time, since it may be given out later. */
  @Override
  public Optional<Schema> byId(int id) {
    Schema known = schemas.get(id);
    if (known != null) {
      return Optional.of(known);
    }
    Answer answer = send("/schemas/ids/" + id, null);
    // Any other 404 comes from a wrong URL, which must not get sound records rejected.
    if (answer.status() == 404 && json(answer).path("error_code").asInt() == SCHEMA_NOT_FOUND) {
      return Optional.empty();
    }
    JsonNode found = accepted(answer, "read schema " + id);
    if (!found.path("schemaType").asText("AVRO").equals("AVRO")) {
      return Optional.empty();
    }
    var parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
    try {
      Schema schema = parse(found, parser, new HashSet<>());
      schemas.put(id, schema);
      return Optional.of(schema);
    } catch (AvroRuntimeException e) {
      throw new RegistryException(
          "Schema %d of the registry at %s is no Avro: %s".formatted(id, address(), e.getMessage()),
          e);
    }
  }

  /** Fails unless the registry answers now and accepts the credentials. */
  public void check() {
    String trouble = "";
    for (RegistryConnection connection : connections) {
      try {
        accepted(connection.send("/schemas/types", null), "list its schema types");
        return;
      } catch (IOException e) {
        trouble = e.toString();
      }
    }
    throw new RegistryException(
        "The registry at %s does not answer (%s). Check --registry.".formatted(address(), trouble));
  }

  /** Makes the calls that are waiting for the registry fail. */
  @Override
  public void close() {
    closed.countDown();
  }

  private Schema parse(JsonNode registered, Schema.Parser parser, Set<String> parsed) {
    for (JsonNode reference : registered.path("references")) {
      String subject = reference.path("subject").asText();
      String path = versionsOf(subject) + "/" + reference.path("version").asInt();
      if (parsed.add(reference.path("name").asText())) {
        parse(accepted(send(path + "?deleted=true", null), "read " + subject), parser, parsed);
      }
    }
    return parser.parse(registered.required("schema").asText());
  }

  private Answer send(String path, @Nullable String body) {
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MILLIS)) {
      String trouble = "";
      for (RegistryConnection connection : connections) {
        try {
          Answer answer = connection.send(path, body);
          if (answer.status() < 500 && answer.status() != 408 && answer.status() != 429) {
            return answer;
          }
          trouble = reason(answer);
        } catch (IOException e) {
          trouble = e.toString();
        }
      }
      LOG.warn(
          "The registry at {} is down ({}). Trying again in {} ms.", address(), trouble, pause);
      if (closedWithin(pause)) {
        throw new RegistryException("Stopped while waiting for the registry at " + address() + ".");
      }
    }
  }

  private boolean closedWithin(long millis) {
    try {
      return closed.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return true;
    }
  }

  private JsonNode accepted(Answer answer, String action) {
    JsonNode json = json(answer);
    if (answer.status() == 200 && json.isContainerNode()) {
      return json;
    }
    String wayOut =
        switch (answer.status()) {
          case 401 -> "Set registry.basic.auth.user.info to USER:PASSWORD in the --config file.";
          case 403 -> "Give Starloom's user access to its subjects.";
          default -> "Check that this is the address of a schema registry.";
        };
    throw new RegistryException(
        "The registry at %s would not %s: %s. %s"
            .formatted(address(), action, reason(answer), wayOut));
  }

  private String address() {
    return connections.get(0).address();
  }

  private static String reason(Answer answer) {
    return ("HTTP " + answer.status() + " " + json(answer).path("message").asText()).strip();
  }

  /** A proxy in front of the registry may answer with anything. */
  private static JsonNode json(Answer answer) {
    try {
      return JSON.readTree(answer.body());
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }

  private static String versionsOf(String subject) {
    return "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20") + "/versions";
  }
}
