package dev.starloom.connectors.capture;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/** The capture of one database. Every instance starts it, and one of them at a time reads. */
public final class DatabaseCapture implements AutoCloseable {
  private final CapturedDatabase database;
  private final ChangeLog log;
  private @Nullable Election election;

  /** Throws CaptureException if the URL or a setting is wrong. It connects to nothing. */
  public DatabaseCapture(CapturedDatabase database) {
    this.database = database;
    DebeziumSettings.snapshots(database);
    log = ChangeLog.of(database);
  }

  /** The topic that must exist before {@link #start}, as must those of the tables. */
  public NewTopic checkpointTopic(int messageBytes) {
    return new NewTopic(
            database.checkpointTopic(), Optional.of(CheckpointTopic.PARTITIONS), Optional.empty())
        .configs(
            Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_COMPACT,
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                String.valueOf(messageBytes)));
  }

  /** A sentence for each thing that the database lacks, with the statement that mends it. */
  public List<String> check() {
    try {
      return lacks(database, log);
    } catch (SQLException e) {
      return List.of(unreachable(database, e));
    }
  }

  /**
   * Stands ready to read. A database that is down is waited for, but one that answers must be fit.
   *
   * @param kafka the settings that any Kafka client needs to reach the cluster
   * @param onDeath hears of a failure that retrying cannot mend
   */
  public void start(Map<String, Object> kafka, Consumer<Throwable> onDeath) {
    try {
      requireFit(database, log);
    } catch (SQLException e) {
      if (!Sql.isPassing(e)) {
        throw new CaptureException(unreachable(database, e));
      }
    }
    election =
        new Election(database, kafka, () -> new Reader(database, log, kafka, onDeath), onDeath);
    election.start();
  }

  /** Works in any process, whether or not it has called {@link #start}. */
  public Progress progress(Map<String, Object> kafka, Admin admin) {
    return new Progress(database, log, kafka, admin);
  }

  static void requireFit(CapturedDatabase database, ChangeLog log) throws SQLException {
    List<String> lacks = lacks(database, log);
    if (!lacks.isEmpty()) {
      throw new CaptureException(String.join("\n", lacks));
    }
  }

  private static List<String> lacks(CapturedDatabase database, ChangeLog log) throws SQLException {
    return log.lacks().stream().map(lack -> "The " + database + " " + lack).toList();
  }

  static String unreachable(CapturedDatabase database, SQLException failure) {
    return "The %s cannot be used: %s Check its url, user and password."
        .formatted(database, reason(failure).replaceFirst("\\.?$", "."));
  }

  /** The message of a database's own error if there is one, else of the first cause. */
  static String reason(Throwable failure) {
    Throwable cause = failure;
    while (!(cause instanceof SQLException) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    return cause.getMessage() == null ? cause.toString() : cause.getMessage().strip();
  }

  @Override
  public void close() {
    try {
      if (election != null) {
        election.leave();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
