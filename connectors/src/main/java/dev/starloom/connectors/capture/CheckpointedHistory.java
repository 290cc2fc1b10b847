package dev.starloom.connectors.capture;

import io.debezium.document.Document;
import io.debezium.document.DocumentReader;
import io.debezium.relational.history.AbstractSchemaHistory;
import io.debezium.relational.history.HistoryRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Debezium's schema history, kept in a list that the reader commits with its position. Debezium's
 * own Kafka history writes outside any transaction, so a reader that was replaced could add to it.
 */
public final class CheckpointedHistory extends AbstractSchemaHistory {
  static final String LIST_SETTING = "schema.history.internal.list";

  // Debezium makes this class from its name, so a list can reach it only by an id in a setting.
  private static final Map<String, List<String>> LENT = new ConcurrentHashMap<>();

  /** Returns the value for {@link #LIST_SETTING}. The list must be thread-safe. */
  static String lend(List<String> records) {
    String id = UUID.randomUUID().toString();
    LENT.put(id, records);
    return id;
  }

  static void takeBack(String id) {
    LENT.remove(id);
  }

  private List<String> records() {
    return Objects.requireNonNull(LENT.get(config.getString(LIST_SETTING)), "The task has stopped");
  }

  @Override
  protected void storeRecord(HistoryRecord record) {
    // A statement's GTID joins the position only with the next transaction. A task that resumes
    // before that reads the statement again, so it must not find it applied already.
    Document position = record.document().getDocument("position");
    if (position.has("gtids") && !position.has("snapshot")) {
      position.setNumber("event", 1);
    }
    records().add(record.toString());
  }

  @Override
  protected void recoverRecords(Consumer<HistoryRecord> recovered) {
    try {
      for (String record : records()) {
        recovered.accept(new HistoryRecord(DocumentReader.defaultReader().read(record)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean exists() {
    return !records().isEmpty();
  }

  @Override
  public boolean storageExists() {
    return true;
  }
}
