package dev.starloom.service;

/** An argument, option or setting that the user must change. The exit status is 2. */
public class WrongCall extends Failure {
  private static final long serialVersionUID = 1;

  public WrongCall(String message) {
    super(message);
  }
}
