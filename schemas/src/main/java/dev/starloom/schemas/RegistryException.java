package dev.starloom.schemas;

/** A registry's refusal, which waiting will not mend. The message gives cause and way out. */
public final class RegistryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  RegistryException(String message) {
    super(message);
  }

  RegistryException(String message, Throwable cause) {
    super(message, cause);
  }
}
