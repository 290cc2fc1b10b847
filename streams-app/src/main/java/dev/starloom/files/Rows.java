package dev.starloom.files;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of a text file or of a sheet, empty ones included. */
interface Rows extends Closeable {

  /** The next row, or null at the end. */
  @Nullable Row next() throws IOException;
}
