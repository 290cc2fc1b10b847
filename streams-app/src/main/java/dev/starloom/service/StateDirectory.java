package dev.starloom.service;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The layout of a state directory, and the locks by which processes take turns with it. */
final class StateDirectory {
  private static final String STORES_LOCK = "stores.lock";

  private final Path root;

  /** Where a running service answers, and the token that it asks for. */
  record Announcement(String url, String token, boolean alwaysOn) {
    @Override
    public String toString() {
      return url;
    }
  }

  StateDirectory(Path root) {
    this.root = root.toAbsolutePath().normalize();
    if (Files.exists(root) && !Files.isDirectory(root)) {
      throw new WrongCall(root + " is a file. --state names a directory.");
    }
  }

  boolean exists() {
    return Files.isDirectory(root);
  }

  StateDirectory create() {
    try {
      Files.createDirectories(root);
      return this;
    } catch (IOException e) {
      throw new Failure(
          "Cannot create the state directory: %s. Give another with --state."
              .formatted(Failure.describe(e)),
          e);
    }
  }

  Path memory() {
    return root.resolve("state.properties");
  }

  Path epoch() {
    return root.resolve("epoch.properties");
  }

  Path broker() {
    return root.resolve("kafka");
  }

  Path streams() {
    return root.resolve("streams");
  }

  Path warehouse() {
    return root.resolve("warehouse.duckdb");
  }

  /** Held by an always-on service from before it has its turn. */
  Optional<Lock> claimAlwaysOn() {
    return Lock.attempt(root, "run.lock", false);
  }

  /** Held by any service while it runs. */
  Optional<Lock> claimForService() {
    Optional<Lock> lock = Lock.attempt(root, STORES_LOCK, false);
    // One that was killed could not withdraw its own.
    lock.ifPresent(held -> withdraw());
    return lock;
  }

  /** Held by readers of the warehouse. It can be had only while no service runs. */
  Optional<Lock> claimForReading() {
    return Lock.attempt(root, STORES_LOCK, true);
  }

  void announce(Announcement service) {
    PropertyFiles.write(
        announcementFile(),
        Map.of(
            "url", service.url(), "token", service.token(), "always.on", "" + service.alwaysOn()));
  }

  Optional<Announcement> announcement() {
    Map<String, String> found = PropertyFiles.read(announcementFile());
    return Optional.ofNullable(found.get("url"))
        .map(
            url ->
                new Announcement(
                    url, found.getOrDefault("token", ""), "true".equals(found.get("always.on"))));
  }

  void withdraw() {
    try {
      Files.deleteIfExists(announcementFile());
    } catch (IOException e) {
      throw new Failure("Cannot write in the state directory: " + Failure.describe(e), e);
    }
  }

  private Path announcementFile() {
    return root.resolve("service.properties");
  }

  @Override
  public String toString() {
    return root.toString();
  }
}
