package dev.starloom.files;

/** A file cannot be read at all. The message names the place, the cause and the way out. */
public final class FileRefused extends RuntimeException {
  private static final long serialVersionUID = 1;

  public FileRefused(String file, String sentences) {
    super(file + ": " + sentences);
  }

  public FileRefused(String file, long line, String sentences) {
    this(file + ":" + line, sentences);
  }
}
