package dev.starloom.benchmarks.harness.results;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsFileTest {
  @Test
  void otherFileIsRefusedByName(@TempDir Path directory) throws IOException {
    Path report = Files.writeString(directory.resolve("report.md"), "## Ratios\n");

    assertThatIOException()
        .isThrownBy(new ResultsFile(report)::read)
        .withMessageStartingWith(report + " does not hold a benchmark's results.");
  }
}
