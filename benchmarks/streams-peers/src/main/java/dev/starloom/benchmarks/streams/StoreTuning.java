package dev.starloom.benchmarks.streams;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;

/**
 * Keeps every lookup in memory. Streams itself gives the files bloom filters; this adds one to the
 * write buffer, and a block cache that holds all dimensions.
 */
public final class StoreTuning implements RocksDBConfigSetter {
  private static final Cache BLOCKS = new LRUCache(256L << 20);

  @Override
  public void setConfig(String store, Options options, Map<String, Object> settings) {
    var table = (BlockBasedTableConfig) options.tableFormatConfig();
    options.setTableFormatConfig(table.setBlockCache(BLOCKS));
    options.setMemtableWholeKeyFiltering(true);
    options.setMemtablePrefixBloomSizeRatio(0.02);
  }

  @Override
  public void close(String store, Options options) {
    // The cache is shared, so it lives as long as the process.
  }
}
