package dev.starloom.service;

/**
 * Work that could not be done. The message names the cause and the way out, and is all that the
 * user sees. The exit status is 1.
 */
public class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Failure(String message) {
    super(message);
  }

  public Failure(String message, Throwable cause) {
    super(message, cause);
  }

  /**
   * What to tell a user about any exception. Frameworks wrap what Starloom throws, so that is
   * looked for among the causes; failing that, the first cause says most.
   */
  public static String describe(Throwable thrown) {
    Throwable cause = thrown;
    while (!isOwn(cause) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    String kind = cause.getClass().getSimpleName();
    String message = cause.getMessage();
    if (message == null) {
      return kind;
    }
    return isOwn(cause) ? message : message + " (" + kind + ")";
  }

  private static boolean isOwn(Throwable thrown) {
    return thrown.getClass().getName().startsWith("dev.starloom.");
  }
}
