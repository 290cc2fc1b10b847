package dev.starloom.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.PatternType.LITERAL;
import static org.apache.kafka.common.resource.PatternType.PREFIXED;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/**
 * Someone else's estate, for tests: a broker with SASL over TLS and ACLs, and a registry behind TLS
 * and basic auth. The user {@code etl} may do only what {@link #allowModel} has granted.
 */
public final class SecuredCluster implements AutoCloseable {
  public static final String KAFKA_PASSWORD = "kafka-s3cret";
  public static final String REGISTRY_PASSWORD = "registry-s3cret";
  public static final String STORE_PASSWORD = "store-s3cret";

  private static final String PLAIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";
  private static final String ADMIN = PLAIN + "username=\"admin\" password=\"root\"";

  private final Path keys;
  private final EmbeddedBroker broker;
  private final EmbeddedRegistry registry;
  private final HttpsServer gate;
  private final Admin admin;

  public SecuredCluster(Path directory) throws Exception {
    keys = directory.resolve("keys.p12");
    makeKeys();
    var settings = new HashMap<>(trust());
    settings.put("listener.security.protocol.map", "CLIENTS:SASL_SSL,CONTROLLER:PLAINTEXT");
    settings.put("sasl.enabled.mechanisms", "PLAIN");
    settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    settings.put(
        "listener.name.clients.plain.sasl.jaas.config",
        ADMIN + " user_admin=\"root\" user_etl=\"" + KAFKA_PASSWORD + "\";");
    settings.put("ssl.keystore.location", keys.toString());
    settings.put("ssl.keystore.password", STORE_PASSWORD);
    settings.put(
        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
    settings.put("super.users", "User:admin;User:ANONYMOUS");
    settings.put("auto.create.topics.enable", "false");
    broker = EmbeddedBroker.start(directory.resolve("broker"), 0, 1 << 20, settings);
    admin = Admin.create(asAdmin());
    admin.createTopics(List.of(EmbeddedRegistry.topic("_schemas"))).all().get();
    registry = EmbeddedRegistry.start(asAdmin(), "_schemas", 0);
    gate = openGate();
  }

  public String kafka() {
    return broker.address();
  }

  public String registry() {
    return "https://127.0.0.1:" + gate.getAddress().getPort();
  }

  /**
   * A {@code --config} file for {@code etl}, which takes its Kafka password from KAFKA_PASSWORD.
   */
  public String config() {
    var lines = new ArrayList<String>();
    trust()
        .forEach(
            (name, value) -> lines.add("kafka.%s=%s%nregistry.%1$s=%2$s".formatted(name, value)));
    lines.add("kafka.security.protocol=SASL_SSL");
    lines.add("kafka.sasl.mechanism=PLAIN");
    lines.add(
        "kafka.sasl.jaas.config=" + PLAIN + "username=\"etl\" password=\"${env:KAFKA_PASSWORD}\";");
    lines.add("registry.basic.auth.user.info=etl:" + REGISTRY_PASSWORD);
    return String.join("\n", lines);
  }

  /** Grants the ACLs that docs/configuration.md lists, and no others. */
  public void allowModel(String name) throws Exception {
    allow(TOPIC, PREFIXED, name + ".", CREATE, READ, WRITE, DESCRIBE_CONFIGS);
    allow(TOPIC, PREFIXED, name + "-", CREATE, READ, WRITE, DESCRIBE_CONFIGS, DELETE);
    allow(GROUP, LITERAL, name, READ);
    allow(GROUP, PREFIXED, name + "-", READ);
    allow(GROUP, LITERAL, "connect-" + name + "-warehouse", READ);
    allow(TRANSACTIONAL_ID, PREFIXED, name + "-", WRITE);
  }

  private void allow(ResourceType type, PatternType match, String name, AclOperation... operations)
      throws Exception {
    var acls = new ArrayList<AclBinding>();
    for (AclOperation operation : operations) {
      acls.add(
          new AclBinding(
              new ResourcePattern(type, name, match),
              new AccessControlEntry("User:etl", "*", operation, AclPermissionType.ALLOW)));
    }
    admin.createAcls(acls).all().get();
  }

  private Map<String, String> trust() {
    return Map.of(
        "ssl.truststore.location", keys.toString(), "ssl.truststore.password", STORE_PASSWORD);
  }

  private Map<String, Object> asAdmin() {
    var settings = new HashMap<String, Object>(trust());
    settings.put("bootstrap.servers", broker.address());
    settings.put("security.protocol", "SASL_SSL");
    settings.put("sasl.mechanism", "PLAIN");
    settings.put("sasl.jaas.config", ADMIN + ";");
    return settings;
  }

  private void makeKeys() throws Exception {
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                keys.toString(),
                "-storepass",
                STORE_PASSWORD)
            .redirectErrorStream(true)
            .start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    assertThat(keytool.waitFor()).as(output).isZero();
  }

  private HttpsServer openGate() throws Exception {
    var identity = KeyManagerFactory.getInstance("PKIX");
    identity.init(
        KeyStore.getInstance(keys.toFile(), STORE_PASSWORD.toCharArray()),
        STORE_PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(identity.getKeyManagers(), null, null);
    HttpsServer server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server
        .createContext("/", this::forward)
        .setAuthenticator(
            new BasicAuthenticator("registry") {
              @Override
              public boolean checkCredentials(String user, String password) {
                return user.equals("etl") && password.equals(REGISTRY_PASSWORD);
              }
            });
    server.start();
    return server;
  }

  private void forward(HttpExchange exchange) throws IOException {
    var inner =
        (HttpURLConnection)
            URI.create(registry.url() + exchange.getRequestURI()).toURL().openConnection();
    if (exchange.getRequestMethod().equals("POST")) {
      inner.setDoOutput(true);
      exchange.getRequestBody().transferTo(inner.getOutputStream());
    }
    int status = inner.getResponseCode();
    try (exchange;
        InputStream body = status < 400 ? inner.getInputStream() : inner.getErrorStream()) {
      HttpListener.answer(
          exchange, status, "application/json", new String(body.readAllBytes(), UTF_8));
    }
  }

  @Override
  public void close() {
    gate.stop(0);
    registry.close();
    admin.close();
    broker.close();
  }
}
