package dev.starloom.service;

import dev.starloom.connectors.sink.Warehouse;
import dev.starloom.model.Model;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;

/**
 * Reads the warehouse without starting anything. Services come and go, so it looks at each query
 * whether one has the warehouse open and must be asked.
 */
record Visitor(Model model, Site site) implements WarehouseReader {

  @Override
  public void query(List<Query> queries, Results results) {
    StateDirectory state = site.state();
    if (!state.exists()) {
      queryDirectly(queries, results);
      return;
    }
    Turns.await(state, () -> Optional.of(state).filter(s -> attempt(queries, results)));
  }

  private boolean attempt(List<Query> queries, Results results) {
    Optional<Lock> noService = site.state().claimForReading();
    if (noService.isEmpty()) {
      return site.state()
          .announcement()
          .map(service -> new ServiceClient(service).query(queries, results))
          .orElse(false);
    }
    try (Lock lock = noService.get()) {
      if (!site.hasDuckDb()) {
        // A service need not wait for this reader.
        lock.close();
      }
      queryDirectly(queries, results);
      return true;
    }
  }

  private void queryDirectly(List<Query> queries, Results results) {
    if (site.hasEmbeddedWarehouse() && !Files.exists(site.state().warehouse())) {
      throw new Failure(
          "There is no warehouse in %s yet. Use load or run first, or check --state."
              .formatted(site.state()));
    }
    try (Warehouse warehouse =
        Warehouse.openReadOnly(site.warehouseUrl(), model.schema(), model.name())) {
      Snapshots.query(warehouse, queries, results);
    }
  }

  @Override
  public void close() {
    // Nothing stays open between queries.
  }
}
