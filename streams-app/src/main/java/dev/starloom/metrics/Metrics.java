package dev.starloom.metrics;

import com.sun.net.httpserver.HttpExchange;
import dev.starloom.embedded.HttpListener;
import dev.starloom.model.Model;
import dev.starloom.service.Service;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The routes that Prometheus scrapes. They show names and counts, never a row, so ask no token. */
public final class Metrics {
  private static final String ALL = "/metrics";
  private static final String INSTANCE = "/metrics/instance";

  private final Model model;
  private final Service service;
  private @Nullable ModelMetrics modelMetrics;

  private Metrics(Model model, Service service) {
    this.model = model;
    this.service = service;
  }

  public static void serve(Model model, Service service) {
    service.route(ALL, new Metrics(model, service)::answer);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (!path.equals(ALL) && !path.equals(INSTANCE)) {
      String hint = "There are %s and %s.\n".formatted(ALL, INSTANCE);
      HttpListener.answer(exchange, 404, "text/plain; charset=utf-8", hint);
      return;
    }
    var scrape = new Scrape();
    InstanceMetrics.write(model, service, scrape);
    if (path.equals(ALL)) {
      modelMetrics().write(scrape);
    }
    HttpListener.answer(exchange, 200, Scrape.CONTENT_TYPE, scrape.text());
  }

  private synchronized ModelMetrics modelMetrics() {
    if (modelMetrics == null) {
      modelMetrics = new ModelMetrics(model, service);
    }
    return modelMetrics;
  }
}
