package dev.starloom.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.cert.CertificateException;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.jspecify.annotations.Nullable;

/** HTTP to one address of a registry, with its credentials and its TLS settings. */
final class RegistryConnection {
  private static final String CONTENT_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final int CONNECT_MILLIS = 5_000;
  private static final int READ_MILLIS = 30_000;

  private final String address;
  private final @Nullable String authorization;
  private final @Nullable SSLSocketFactory tls;

  record Answer(int status, String body) {}

  RegistryConnection(String url, Map<String, String> settings) {
    URI uri = parse(url);
    address = url.replaceFirst("//[^/]*@", "//").replaceFirst("/+$", "");
    authorization =
        authorization(settings.getOrDefault("basic.auth.user.info", uri.getUserInfo()), settings);
    tls = "https".equals(uri.getScheme()) ? tls(settings) : null;
  }

  /** The URL without its credentials. */
  String address() {
    return address;
  }

  /** A POST if there is a body, else a GET. An {@code IOException} is worth another try. */
  Answer send(String path, @Nullable String body) throws IOException {
    var http = (HttpURLConnection) URI.create(address + path).toURL().openConnection();
    if (tls != null && http instanceof HttpsURLConnection https) {
      https.setSSLSocketFactory(tls);
    }
    http.setConnectTimeout(CONNECT_MILLIS);
    http.setReadTimeout(READ_MILLIS);
    http.setInstanceFollowRedirects(false);
    http.setRequestProperty("Accept", CONTENT_TYPE + ", application/json");
    if (authorization != null) {
      http.setRequestProperty("Authorization", authorization);
    }
    try {
      if (body != null) {
        http.setDoOutput(true);
        http.setRequestProperty("Content-Type", CONTENT_TYPE);
        try (OutputStream out = http.getOutputStream()) {
          out.write(body.getBytes(UTF_8));
        }
      }
      int status = http.getResponseCode();
      try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
        return new Answer(status, in == null ? "" : new String(in.readAllBytes(), UTF_8));
      }
    } catch (SSLException e) {
      if (e.getCause() instanceof CertificateException) {
        throw new RegistryException(
            "The certificate of the registry at %s is not trusted: %s. Name its authority in registry.ssl.truststore.location."
                .formatted(address, e.getMessage()));
      }
      throw e;
    }
  }

  private static URI parse(String url) {
    // The message leaves the URL out: where it cannot be parsed, its password cannot be found.
    String wrong = "The registry's address is no URL such as http://localhost:8081.";
    try {
      URI uri = new URI(url);
      if (!url.matches("https?://.+") || uri.getRawAuthority() == null) {
        throw new RegistryException(wrong);
      }
      return uri;
    } catch (URISyntaxException e) {
      throw new RegistryException(wrong);
    }
  }

  private static @Nullable String authorization(
      @Nullable String userInfo, Map<String, String> settings) {
    if (userInfo != null) {
      return "Basic " + Base64.getEncoder().encodeToString(userInfo.getBytes(UTF_8));
    }
    String token = settings.get("bearer.auth.token");
    return token == null ? null : "Bearer " + token;
  }

  private static SSLSocketFactory tls(Map<String, String> settings) {
    try (var engines = new DefaultSslEngineFactory()) {
      engines.configure(new ConfigDef().withClientSslSupport().parse(settings));
      return engines.sslContext().getSocketFactory();
    } catch (KafkaException e) {
      throw new RegistryException("The registry's TLS settings are wrong: " + e.getMessage(), e);
    }
  }
}
