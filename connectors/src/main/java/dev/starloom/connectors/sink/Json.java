package dev.starloom.connectors.sink;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;

/** The JSON in the connector's settings and in the sink's own tables. */
final class Json {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}

  static String write(Object value) {
    return MAPPER.valueToTree(value).toString();
  }

  static <T> T read(String json, Class<T> type) {
    try {
      return MAPPER.readValue(json, type);
    } catch (JsonProcessingException e) {
      throw WarehouseException.mismatch(
          "Cannot read JSON as " + type.getSimpleName() + ": " + e.getOriginalMessage());
    }
  }
}
