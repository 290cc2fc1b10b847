package dev.starloom.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The JSON Schema of the model file, which gives editors completion. */
public final class ModelSchema {
  private ModelSchema() {}

  public static String json() {
    try (InputStream schema = ModelSchema.class.getResourceAsStream("model.schema.json")) {
      return new String(schema.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
