package dev.starloom.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

/**
 * One answer to Prometheus. Each has its own registry, so that a value which cannot be read now is
 * absent rather than stale. Labels are given as names and values in turn.
 */
final class Scrape {
  static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private static final String PREFIX = "starloom_";

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT).throwExceptionOnRegistrationFailure();

  void gauge(String name, String help, double value, String... labels) {
    Gauge.builder(PREFIX + name, () -> value).description(help).tags(labels).register(registry);
  }

  void counter(String name, String help, double total, String... labels) {
    Counter.builder(PREFIX + name)
        .description(help)
        .tags(labels)
        .register(registry)
        .increment(total);
  }

  String text() {
    return registry.scrape(CONTENT_TYPE);
  }
}
