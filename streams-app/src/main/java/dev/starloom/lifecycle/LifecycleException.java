package dev.starloom.lifecycle;

/** A failure whose message is worded for the user. */
final class LifecycleException extends RuntimeException {
  private static final long serialVersionUID = 1;

  LifecycleException(String message) {
    super(message);
  }

  LifecycleException(String message, Throwable cause) {
    super(message + ": " + cause.getMessage(), cause);
  }
}
