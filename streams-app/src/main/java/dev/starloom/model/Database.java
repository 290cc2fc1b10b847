package dev.starloom.model;

import org.jspecify.annotations.Nullable;

/** A database whose changes are captured. Its URL and its password may both hold secrets. */
public record Database(String name, String url, @Nullable String user, @Nullable String password) {
  @Override
  public String toString() {
    return "database " + name;
  }
}
