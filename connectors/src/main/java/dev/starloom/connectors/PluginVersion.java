package dev.starloom.connectors;

import java.util.Objects;

/** The version that the plugins report to a Connect worker. */
public final class PluginVersion {
  private PluginVersion() {}

  /** The jar's version; 0 for classes that are in no jar. */
  public static String get() {
    return Objects.requireNonNullElse(
        PluginVersion.class.getPackage().getImplementationVersion(), "0");
  }
}
