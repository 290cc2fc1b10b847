package dev.starloom.service;

import dev.starloom.schemas.HttpSchemaRegistry;
import dev.starloom.schemas.SchemaRegistry;
import dev.starloom.service.StateDirectory.Announcement;
import dev.starloom.service.Wire.Frame;
import dev.starloom.service.Wire.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session with the service of another process, whose connection settings it borrows. */
final class RemoteService implements Session {
  private final ServiceClient client;
  private final String registryUrl;
  private final Settings settings;
  private final String bootstrap;
  private @Nullable HttpSchemaRegistry registry;

  private RemoteService(ServiceClient client, Frame greeting) {
    this.client = client;
    bootstrap = greeting.text(0);
    registryUrl = greeting.text(1);
    Secrets.keepThoseIn(registryUrl);
    var named = new HashMap<String, String>();
    for (int i = 2; i < greeting.values().size(); i += 2) {
      named.put(greeting.text(i), greeting.text(i + 1));
    }
    settings = Settings.of(named);
  }

  /** What a service tells a command that comes to it. */
  static List<String> greeting(Cluster cluster, String registryUrl, Settings settings) {
    var greeting = new ArrayList<>(List.of(cluster.address(), registryUrl));
    var kafka = new HashMap<>(cluster.settings());
    kafka.remove("bootstrap.servers");
    Map.of(
            Settings.Part.KAFKA,
            kafka,
            Settings.Part.REGISTRY,
            settings.forPart(Settings.Part.REGISTRY))
        .forEach(
            (part, named) ->
                named.forEach(
                    (name, value) -> greeting.addAll(List.of(part.prefix() + name, value))));
    return greeting;
  }

  /**
   * The directory's always-on service. A brief one is not joined, since it may stop at any moment.
   */
  static Optional<RemoteService> of(StateDirectory state) {
    return state.announcement().filter(Announcement::alwaysOn).flatMap(RemoteService::greet);
  }

  /** Empty if the service does not answer. */
  private static Optional<RemoteService> greet(Announcement service) {
    var client = new ServiceClient(service);
    var greeting = new ArrayList<Frame>();
    return client.call(Wire.HELLO, List.of(), greeting::add)
        ? Optional.of(new RemoteService(client, greeting.get(0)))
        : Optional.empty();
  }

  @Override
  public Map<String, Object> kafka() {
    return new HashMap<>(Cluster.clientSettings(bootstrap, false, settings));
  }

  @Override
  public synchronized SchemaRegistry registry() {
    if (registry == null) {
      registry = new HttpSchemaRegistry(registryUrl, settings.forPart(Settings.Part.REGISTRY));
    }
    return registry;
  }

  @Override
  public void awaitCaughtUp(Duration timeout, Consumer<String> waitingFor) {
    List<Frame> request = List.of(Frame.of(Kind.WAITING, List.of(timeout.toString())));
    if (!client.call(Wire.WAIT, request, frame -> waitingFor.accept(frame.text(0)))) {
      throw client.gone();
    }
  }

  @Override
  public void query(List<Query> queries, Results results) {
    if (!client.query(queries, results)) {
      throw client.gone();
    }
  }

  @Override
  public synchronized void close() {
    if (registry != null) {
      registry.close();
    }
  }
}
