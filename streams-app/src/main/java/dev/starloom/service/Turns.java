package dev.starloom.service;

import dev.starloom.model.Model;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How commands share a state directory: only one of them at a time runs a service on it. */
final class Turns {
  private static final Logger LOG = LoggerFactory.getLogger(Turns.class);
  private static final Duration FIRST_NOTICE = Duration.ofSeconds(5);
  private static final Duration NEXT_NOTICE = Duration.ofMinutes(1);

  private Turns() {}

  static Session session(Model model, Options options) {
    StateDirectory state = new Site(model, options).state().create();
    return await(
        state,
        () -> {
          Optional<Lock> lock = state.claimForService();
          if (lock.isPresent()) {
            return Optional.of(
                Service.start(model, options, Service.Mode.BRIEF, new Parts(), lock::get));
          }
          return RemoteService.of(state)
              .map(service -> admitted(service, model, new Site(model, options)));
        });
  }

  private static Session admitted(RemoteService service, Model model, Site site) {
    StoredModel.requireRunning(model, site);
    if (site.hasNewKafkaAddress()) {
      try (var cluster = Cluster.outside(site)) {
        site.checkCluster(cluster.id());
      }
    }
    return service;
  }

  /** Tries until the attempt succeeds. A holder that dies lets go, so this needs no limit. */
  static <T> T await(StateDirectory state, Supplier<Optional<T>> attempt) {
    var silence = new Patience(FIRST_NOTICE);
    while (true) {
      Optional<T> result = attempt.get();
      if (result.isPresent()) {
        return result.get();
      }
      if (!silence.pause()) {
        LOG.warn("Waiting for another starloom command that is using {}.", state);
        silence = new Patience(NEXT_NOTICE);
      }
    }
  }
}
