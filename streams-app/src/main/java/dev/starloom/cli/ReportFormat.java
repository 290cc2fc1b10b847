package dev.starloom.cli;

import picocli.CommandLine.Option;

/** A mixin of the verbs that show the books. */
final class ReportFormat {
  /** The values of {@code --format}. */
  enum Format {
    TEXT,
    JSON
  }

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  private Format format = Format.TEXT;

  boolean isJson() {
    return format == Format.JSON;
  }
}
