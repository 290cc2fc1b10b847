package dev.starloom.topology;

import dev.starloom.rules.Key;
import dev.starloom.rules.Packer;
import dev.starloom.rules.Timeline;
import dev.starloom.rules.Unpacker;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A task's dossiers of one kind: those in use since the last flush, and a bounded cache of the
 * packed roots of others.
 */
final class Dossiers {
  private final TaskStore store;
  private final char kind;
  private final Shelf roots;
  private final RowCache cache;
  private final Map<Key, Dossier> inUse = new HashMap<>();

  private Dossiers(TaskStore store, char kind, Shelf roots, long cacheBytes) {
    this.store = store;
    this.kind = kind;
    this.roots = roots;
    cache = new RowCache(cacheBytes);
    store.beforeFlush(this::flush);
  }

  /** Of the rows that the task owns. Their records make them too large to share a value. */
  static Dossiers owned(TaskStore store, long cacheBytes) {
    return new Dossiers(
        store, StoreKeys.OWNED, new Shelf.Separate(store, StoreKeys.OWNED), cacheBytes);
  }

  /** Of its copies of other tasks' timelines. */
  static Dossiers copies(TaskStore store, long cacheBytes) {
    return new Dossiers(
        store,
        StoreKeys.COPY,
        new Neighbourhoods(store, StoreKeys.COPY, Neighbourhoods.Width.NARROW),
        cacheBytes);
  }

  /** A row's dossier. It must not be kept past the present record or step. */
  Dossier of(Key row) {
    Dossier dossier = inUse.get(row);
    if (dossier == null) {
      Unpacker cached = cache.get(row);
      dossier = new Dossier(this, row, cached == null ? roots.get(row) : cached.rest());
      inUse.put(row, dossier);
      holding(dossier.weight());
    }
    return dossier;
  }

  /** The value of one of a row's timelines at a time. It unpacks no dossier if it can help it. */
  byte[] at(Key row, int series, long time) {
    Unpacker root = inUse.isEmpty() || !inUse.containsKey(row) ? cache.get(row) : null;
    byte[] value = root == null ? null : Dossier.at(root, series, time);
    return value != null ? value : new Timeline(of(row).series(series)).at(time);
  }

  void holding(int bytes) {
    store.holding(bytes);
  }

  /** Reads a page after the root. */
  @Nullable Unpacker read(Key row, int page) {
    return store.get(StoreKeys.page(row, kind, page));
  }

  /** Stores a page after the root, or with null deletes it. */
  void write(Key row, int page, @Nullable Packer value) {
    store.put(StoreKeys.page(row, kind, page), value == null ? null : value.toBytes());
  }

  void writeRoot(Key row, byte[] root) {
    roots.put(row, root);
  }

  private void flush() {
    for (Dossier dossier : inUse.values()) {
      byte[] root = dossier.flush();
      if (root != null) {
        cache.put(dossier.row(), root);
      }
    }
    inUse.clear();
    roots.flush();
  }
}
