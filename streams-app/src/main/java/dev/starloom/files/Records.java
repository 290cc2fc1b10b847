package dev.starloom.files;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The records of a file in one format. */
interface Records extends Closeable {

  /** The next record, or null at the end. */
  @Nullable FileRecord next() throws IOException;

  default @Nullable Header header() {
    return null;
  }
}
