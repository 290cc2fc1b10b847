package dev.starloom.connectors;

import dev.starloom.schemas.HttpSchemaRegistry;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;

/** The settings by which each plugin reaches the schema registry. */
public final class RegistrySettings {
  public static final String PREFIX = "registry.";
  public static final String URL = PREFIX + "url";

  private RegistrySettings() {}

  /** A new definition of these settings, to which a plugin adds its own. */
  public static ConfigDef definition() {
    return new ConfigDef()
        .define(
            URL,
            ConfigDef.Type.PASSWORD,
            ConfigDef.Importance.HIGH,
            "The schema registry. Its client's other settings start with " + PREFIX);
  }

  public static HttpSchemaRegistry client(AbstractConfig config) {
    Map<String, String> settings = new HashMap<>();
    config.originalsWithPrefix(PREFIX).forEach((key, value) -> settings.put(key, value.toString()));
    settings.remove(URL.substring(PREFIX.length()));
    return new HttpSchemaRegistry(config.getPassword(URL).value(), settings);
  }
}
