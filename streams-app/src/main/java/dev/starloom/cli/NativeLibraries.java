package dev.starloom.cli;

import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.duckdb.DuckDBDriver;
import org.rocksdb.util.Environment;

/** Unpacks RocksDB's and DuckDB's libraries for the launcher, which else happens at every start. */
public final class NativeLibraries {
  private NativeLibraries() {}

  /** Takes the directory to fill. */
  public static void main(String[] arguments) throws IOException, URISyntaxException {
    Path cache = Path.of(arguments[0]);
    String rocksDb = Environment.getJniLibraryFileName("rocksdb");
    try (InputStream library = Environment.class.getResourceAsStream("/" + rocksDb)) {
      Files.copy(library, cache.resolve(rocksDb));
    }

    // DuckDB looks beside its jar only if the jar does not hold the library.
    Path original =
        Path.of(DuckDBDriver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String platform =
        Environment.isMac()
            ? "osx_universal"
            : Environment.isAarch64() ? "linux_arm64" : "linux_amd64";
    try (FileSystem jar =
            FileSystems.newFileSystem(Files.copy(original, cache.resolve("duckdb.jar")));
        DirectoryStream<Path> libraries =
            Files.newDirectoryStream(jar.getPath("/"), "libduckdb*")) {
      for (Path library : libraries) {
        if (library.toString().endsWith(platform)) {
          Files.copy(library, cache.resolve(library.getFileName().toString()));
        }
        Files.delete(library);
      }
    }
  }
}
