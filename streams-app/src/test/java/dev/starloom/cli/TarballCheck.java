package dev.starloom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs in the profile that makes the tarball: {@code mvn -Pdist verify}. */
class TarballCheck {
  @Test
  void theTarballRunsThroughALinkFromAnyDirectory(@TempDir Path directory) throws Exception {
    String version = System.getProperty("project.version");
    Path home = Files.createDirectory(directory.resolve("my programs"));
    String tarball = "target/starloom-" + version + ".tar.gz";
    assertThat(new ProcessBuilder("tar", "-xzf", tarball, "-C", home.toString()).start().waitFor())
        .isZero();
    Path script = home.resolve("starloom-" + version + "/bin/starloom");
    assertThat(script).isExecutable();
    Path link = Files.createSymbolicLink(directory.resolve("starloom"), script);
    Path work = Files.createDirectory(directory.resolve("my work"));

    try (Program starloom = Shop.filesFor(new Program(link, work))) {
      starloom
          .with("STARLOOM_JAVA_OPTS", "")
          .with("STARLOOM_CACHE", directory.resolve("my cache").toString())
          .with("STARLOOM_STATE", "my state");

      assertThat(starloom.call("--version").ok()).isEqualTo("starloom " + version + "\n");
      Program.Outcome load =
          starloom.call("load", "shop.yaml", "orders=orders.csv", "customers=customers.csv");
      load.ok();
      assertThat(load.err()).contains("Preparing").doesNotContain("failed");
      assertThat(starloom.call("query", "shop.yaml", Shop.REVENUE).ok()).contains("Oslo", "12.50");
    }
  }
}
