package dev.starloom.benchmarks.streams;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** Reads the source topics' flat JSON in one pass, and decodes only the fields that are needed. */
final class SourceJson {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int WHOLE_SECONDS_LENGTH = "2025-03-14T10:11:12Z".length();

  private interface Reading<T> {
    T from(JsonParser json) throws IOException;
  }

  private SourceJson() {}

  static Serde<Sale> sales() {
    return serde(SourceJson::sale);
  }

  static Serde<Version> versions() {
    return serde(SourceJson::version);
  }

  private static <T> Serde<T> serde(Reading<T> reading) {
    Deserializer<T> deserializer =
        (topic, bytes) -> {
          try (JsonParser json = JSON.createParser(bytes)) {
            json.nextToken();
            return reading.from(json);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    return Serdes.serdeFrom(
        (topic, value) -> {
          throw new UnsupportedOperationException("No peer writes JSON, as asked for " + topic);
        },
        deserializer);
  }

  private static Sale sale(JsonParser json) throws IOException {
    long id = 0;
    long soldAt = 0;
    int quantity = 0;
    long unitPrice = 0;
    long discount = 0;
    long amount = 0;
    long customer = 0;
    long product = 0;
    long store = 0;
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      json.nextToken();
      switch (field) {
        case "sale_id" -> id = json.getLongValue();
        case "sold_at" -> soldAt = millis(json.getText());
        case "quantity" -> quantity = json.getIntValue();
        case "unit_price" -> unitPrice = cents(json);
        case "discount" -> discount = cents(json);
        case "amount" -> amount = cents(json);
        case "customer_id" -> customer = json.getLongValue();
        case "product_id" -> product = json.getLongValue();
        case "store_id" -> store = json.getLongValue();
        default -> json.skipChildren();
      }
    }
    return new Sale(id, soldAt, quantity, unitPrice, discount, amount, customer, product, store);
  }

  private static Version version(JsonParser json) throws IOException {
    long since = 0;
    long key = 0;
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      json.nextToken();
      switch (field) {
        case "since" -> since = millis(json.getText());
        case "version_key" -> key = json.getLongValue();
        default -> json.skipChildren();
      }
    }
    return new Version(since, key);
  }

  private static long cents(JsonParser json) throws IOException {
    return json.getDecimalValue().movePointRight(2).longValueExact();
  }

  // Instant.parse would cost as much as the rest of the record.
  private static long millis(String text) {
    if (text.length() != WHOLE_SECONDS_LENGTH) {
      return Instant.parse(text).toEpochMilli();
    }
    LocalDateTime time =
        LocalDateTime.of(
            number(text, 0, 4),
            number(text, 5, 7),
            number(text, 8, 10),
            number(text, 11, 13),
            number(text, 14, 16),
            number(text, 17, 19));
    return time.toEpochSecond(ZoneOffset.UTC) * 1000;
  }

  private static int number(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }
}
