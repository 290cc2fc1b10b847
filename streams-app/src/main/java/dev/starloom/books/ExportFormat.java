package dev.starloom.books;

import java.io.IOException;
import java.io.Writer;

/** How rejected records are written to a file. It sees each twice: first to survey it. */
interface ExportFormat {
  default void survey(Reject reject) {}

  /** Writes a record, unless loading it from this format would change what it says. */
  boolean write(Reject reject, Writer out) throws IOException;
}
