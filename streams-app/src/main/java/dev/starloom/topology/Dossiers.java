package dev.starloom.topology;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.starloom.rules.Key;
import dev.starloom.rules.Packer;
import dev.starloom.rules.Unpacker;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A task's dossiers of one kind: those in use since the last flush, and a bounded cache of others.
 */
final class Dossiers {
  private final TaskStore store;
  private final boolean copies;
  private final Cache<Key, Dossier> cache;

  /** Changed dossiers must outlive their place in the cache. */
  private final Map<Key, Dossier> inUse = new HashMap<>();

  /**
   * @param copies whether they are copies of other tasks' timelines, rather than this task's own
   *     rows
   */
  Dossiers(TaskStore store, boolean copies, long cacheBytes) {
    this.store = store;
    this.copies = copies;
    cache =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(cacheBytes)
            .weigher((Key row, Dossier dossier) -> dossier.weight())
            .build();
    store.beforeFlush(this::flush);
  }

  /** A row's dossier. It must not be kept past the present record or step. */
  Dossier of(Key row) {
    Dossier dossier = inUse.get(row);
    if (dossier == null) {
      dossier = cache.getIfPresent(row);
    }
    if (dossier == null) {
      dossier = new Dossier(this, row);
      inUse(dossier);
    }
    return dossier;
  }

  void inUse(Dossier dossier) {
    if (inUse.put(dossier.row(), dossier) == null) {
      holding(dossier.weight());
    }
  }

  void holding(int bytes) {
    store.holding(bytes);
  }

  @Nullable Unpacker read(Key row, int page) {
    return store.get(StoreKeys.page(row, copies, page));
  }

  /** Stores a page, or with null deletes it. */
  void write(Key row, int page, @Nullable Packer value) {
    if (value == null) {
      store.delete(StoreKeys.page(row, copies, page));
    } else {
      store.put(StoreKeys.page(row, copies, page), value);
    }
  }

  private void flush() {
    for (Dossier dossier : inUse.values()) {
      dossier.flush();
      cache.put(dossier.row(), dossier);
    }
    inUse.clear();
  }
}
