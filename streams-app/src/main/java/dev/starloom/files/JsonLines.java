package dev.starloom.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One record a line. Whether a line is a JSON object is for the engine to say. */
final class JsonLines implements Records {
  private final Lines lines;

  JsonLines(Lines lines) {
    this.lines = lines;
  }

  @Override
  public @Nullable FileRecord next() throws IOException {
    for (Lines.Line line = lines.next(); line != null; line = lines.next()) {
      if (line.cut()) {
        return FileRecord.tooLarge(line.number(), line.text());
      }
      if (!line.text().isBlank()) {
        return FileRecord.of(line.number(), line.text().strip().getBytes(UTF_8));
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
