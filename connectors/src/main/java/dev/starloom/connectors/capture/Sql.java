package dev.starloom.connectors.capture;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.errors.RetriableException;

/** A short-lived connection to a captured database. */
final class Sql implements AutoCloseable {
  private static final int TIMEOUT_SECONDS = 30;

  private final Connection connection;

  Sql(Connection connection) {
    this.connection = connection;
  }

  /** Whether a failure is of a kind that passes by itself, such as a server that is restarting. */
  static boolean isPassing(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException sql && sql.getSQLState() != null) {
        // Connection lost, resources short, shutting down, in use. 08004 is a refusal.
        return sql.getSQLState().matches("(?!08004)(08|53|57P0[123]|55006|70100).*");
      }
      if (cause instanceof IOException || cause instanceof RetriableException) {
        return true;
      }
    }
    return false;
  }

  /** All rows as text, with null as the empty string. */
  List<List<String>> rows(String sql, String... parameters) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      ResultSet result = statement.execute() ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(Objects.toString(result.getString(i), ""));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  /** The first value of the first row; empty if there is none. */
  String text(String sql, String... parameters) throws SQLException {
    List<List<String>> rows = rows(sql, parameters);
    return rows.isEmpty() ? "" : rows.get(0).get(0);
  }

  boolean holds(String sql, String... parameters) throws SQLException {
    return text(sql, parameters).equals("t");
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
