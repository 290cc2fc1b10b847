package dev.starloom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.model.Model;
import dev.starloom.model.ModelFile;
import dev.starloom.service.Options;
import dev.starloom.service.Service;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringTokenizer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs a page's sh blocks, and holds each text block against the output of the command before it.
 */
class ManualIT {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Pattern BLOCK = Pattern.compile("```(sh|text)\n(.*?)```", Pattern.DOTALL);

  @TempDir Path copy;

  @ParameterizedTest
  @CsvSource({
    "docs/tutorial.md, shop",
    "examples/ledger/README.md, ledger",
    "examples/merged-dimension/README.md, merged-dimension",
    "examples/discovered-dimensions/README.md, discovered-dimensions"
  })
  void commandsPrintWhatThePageShows(String page, String example) throws IOException {
    try (Stream<Path> files = Files.list(ROOT.resolve("examples").resolve(example))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
    }
    Model model = ModelFile.read(copy.resolve("model.yaml"));
    // One service stays up, so that the commands need not each start their own.
    try (Service service =
        Service.start(model, Options.in(copy.resolve(".starloom")), Service.Mode.ALWAYS_ON)) {
      service.awaitWorking();
      int compared = 0;
      String output = "";
      for (Matcher block = BLOCK.matcher(Files.readString(ROOT.resolve(page))); block.find(); ) {
        if (block.group(1).equals("text")) {
          assertThat(output.replace(copy + "/", "examples/" + example + "/"))
              .contains(block.group(2));
          compared++;
        } else {
          for (String command : block.group(2).lines().toList()) {
            output = run(command.replace("examples/" + example, copy.toString()));
          }
        }
      }
      assertThat(compared).isPositive();
    }
  }

  private static String run(String command) throws IOException {
    List<String> words = new StringTokenizer(command, ' ', '"').getTokenList();
    assertThat(words.get(0)).isEqualTo("./starloom");
    int redirect = words.contains(">") ? words.indexOf(">") : words.size();
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.execute(
            new PrintWriter(out),
            new PrintWriter(err),
            words.subList(1, redirect).toArray(String[]::new));
    assertThat(status).as("%s%n%s", command, err).isZero();
    if (redirect < words.size()) {
      Files.writeString(Path.of(words.get(redirect + 1)), out.toString());
    }
    return out.toString();
  }
}
