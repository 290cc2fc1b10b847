package dev.starloom.lifecycle;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteOptions;

/** A sorted set of keys on disk, since a topic may have more than fit in memory. */
final class StaleKeys implements AutoCloseable {
  private static final long BUFFER_BYTES = 16 << 20;
  private static final byte[] NOTHING = {};

  static {
    RocksDB.loadLibrary();
  }

  private final Path directory;
  private final Options options = new Options();
  private final WriteOptions unlogged = new WriteOptions();
  private final RocksDB keys;

  /** Starts empty, whatever the directory holds. */
  StaleKeys(Path directory) {
    this.directory = directory;
    options.setCreateIfMissing(true).setWriteBufferSize(BUFFER_BYTES);
    options.setAvoidFlushDuringShutdown(true);
    unlogged.setDisableWAL(true);
    LocalStores.empty(directory);
    try {
      keys = RocksDB.open(options, directory.toString());
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  void add(byte[] key) {
    try {
      keys.put(unlogged, key, NOTHING);
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  void remove(byte[] key) {
    try {
      keys.delete(unlogged, key);
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  /** The lowest keys that are not below {@code from}. */
  List<byte[]> first(int count, byte[] from) {
    List<byte[]> found = new ArrayList<>();
    try (RocksIterator at = keys.newIterator()) {
      for (at.seek(from); at.isValid() && found.size() < count; at.next()) {
        found.add(at.key());
      }
      at.status();
      return found;
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  private LifecycleException failure(RocksDBException e) {
    return new LifecycleException("Cannot keep the sweep's keys in " + directory, e);
  }

  @Override
  public void close() {
    keys.close();
    unlogged.close();
    options.close();
    LocalStores.delete(directory);
  }
}
