package dev.starloom.topology;

import java.util.Map;

/** The topology's memory budgets. They are given to Kafka Streams among its own settings. */
public final class Budgets {
  /** Bytes for all RocksDB stores of the process: block cache, filters and write buffers. */
  public static final String ROCKSDB_BYTES = "starloom.rocksdb.bytes";

  /** Bytes of heap for the cached timelines of all partitions. */
  public static final String TIMELINE_BYTES = "starloom.timelines.bytes";

  private Budgets() {}

  static long rocksDbBytes(Map<String, Object> settings) {
    return bytes(settings, ROCKSDB_BYTES, 256L << 20);
  }

  static long timelineBytes(Map<String, Object> settings) {
    return bytes(settings, TIMELINE_BYTES, Runtime.getRuntime().maxMemory() / 4);
  }

  private static long bytes(Map<String, Object> settings, String name, long fallback) {
    return Long.parseLong(settings.getOrDefault(name, fallback).toString());
  }
}
