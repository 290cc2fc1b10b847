package dev.starloom.connectors.capture;

import java.util.HashMap;
import java.util.Map;

/**
 * How far a database has been read. Tables are listed by their topics.
 *
 * @param position Debezium's offset of a point between two transactions; empty before the first
 *     snapshot has begun
 * @param followed the tables whose changes up to the position are in their topics
 * @param snapshotted those of them whose snapshot is complete
 */
record Checkpoint(
    Map<String, Object> position, Map<String, Table> followed, Map<String, Table> snapshotted) {

  static final Checkpoint START = new Checkpoint(Map.of(), Map.of(), Map.of());

  boolean hasPosition() {
    return !position.isEmpty();
  }

  Checkpoint at(Map<String, Object> next) {
    return new Checkpoint(next, followed, snapshotted);
  }

  Checkpoint following(Map<String, Table> tables) {
    return new Checkpoint(position, tables, common(snapshotted, tables));
  }

  Checkpoint withSnapshotsOf(Map<String, Table> tables) {
    return new Checkpoint(position, followed, tables);
  }

  Map<String, Table> followedAmong(Map<String, Table> tables) {
    return common(followed, tables);
  }

  Map<String, Table> lackingSnapshots(Map<String, Table> tables) {
    Map<String, Table> lacking = new HashMap<>(tables);
    lacking.entrySet().removeAll(snapshotted.entrySet());
    return lacking;
  }

  private static Map<String, Table> common(Map<String, Table> one, Map<String, Table> other) {
    Map<String, Table> common = new HashMap<>(one);
    common.entrySet().retainAll(other.entrySet());
    return common;
  }
}
