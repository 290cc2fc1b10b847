package dev.starloom.benchmarks.harness.results;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** A line of JSON a run, written as each ends, so that a benchmark which is stopped loses none. */
public record ResultsFile(Path path) {
  private static final ObjectMapper JSON =
      new ObjectMapper().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

  public void append(Result result) {
    try {
      Files.writeString(
          path,
          JSON.writeValueAsString(result) + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<Result> read() throws IOException {
    try (var lines = JSON.readerFor(Result.class).<Result>readValues(path.toFile())) {
      return lines.readAll();
    } catch (JsonProcessingException e) {
      throw new IOException(
          path + " does not hold a benchmark's results. Name a results.jsonl that one wrote.", e);
    }
  }
}
