package dev.starloom.service;

import dev.starloom.connectors.MariaDbServer;
import dev.starloom.connectors.PostgresServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A database to capture, with the same tables on PostgreSQL and on MariaDB.
 *
 * @param name the prefix of its sources and targets in the model
 * @param address its URL for the capturing user, who has no more privileges than the manual asks
 * @param url its URL for the superuser
 */
record Erp(String name, String address, String url) {
  static final String PASSWORD = "capture-s3cret";

  /** Rows of {@code stock}, of which the first few are written all the time. */
  static final int STOCK = 3_000;

  private static final int BUSY = 5;

  static PostgresServer postgresServer() {
    return PostgresServer.start("wal_level=logical", "timezone='America/New_York'");
  }

  static MariaDbServer mariaDbServer() {
    return MariaDbServer.start(
        "--log-bin=erp", "--binlog-format=ROW", "--default-time-zone=-05:00");
  }

  static Erp on(PostgresServer server) {
    server.execute(
        "postgres",
        "CREATE ROLE cdc LOGIN REPLICATION PASSWORD '" + PASSWORD + "'",
        "CREATE DATABASE erp OWNER cdc");
    // The capturing user owns the tables, so that it may publish them.
    Erp erp = new Erp("pg", server.address("erp"), server.url("erp") + "&options=-c%20role=cdc");
    erp.createStock("SELECT n, 0 FROM generate_series(1, " + STOCK + ") n");
    return erp;
  }

  static Erp on(MariaDbServer server) {
    server.execute(
        "",
        "CREATE DATABASE erp",
        "CREATE USER cdc IDENTIFIED BY '" + PASSWORD + "'",
        "GRANT REPLICATION SLAVE, REPLICATION CLIENT, RELOAD ON *.* TO cdc",
        "GRANT SELECT ON erp.* TO cdc");
    Erp erp = new Erp("maria", server.address("erp"), server.url("erp"));
    erp.createStock("SELECT seq, 0 FROM seq_1_to_" + STOCK);
    return erp;
  }

  private void createStock(String rows) {
    execute(
        "CREATE TABLE stock (id int PRIMARY KEY, level int NOT NULL)", "INSERT INTO stock " + rows);
  }

  boolean isPostgres() {
    return name.equals("pg");
  }

  /** A model of these databases. Each has the given sources and targets, with its name for "X". */
  static String model(List<Erp> databases, String sources, String dimensions, String facts) {
    StringBuilder yaml = new StringBuilder("name: shop\ntimezone: Europe/Oslo\ndatabases:\n");
    for (Erp erp : databases) {
      yaml.append(
          "  %s: {url: '%s', user: cdc, password: %s}\n"
              .formatted(erp.name, erp.address, PASSWORD));
    }
    List<String> sections =
        List.of("sources:\n", sources, "dimensions:\n", dimensions, "facts:\n", facts);
    for (int i = 0; i < sections.size() && !sections.get(i + 1).isEmpty(); i += 2) {
      yaml.append(sections.get(i));
      for (Erp erp : databases) {
        yaml.append(erp.named(sections.get(i + 1)).indent(2));
      }
    }
    return yaml.toString();
  }

  String named(String text) {
    return text.replaceAll("(?<![A-Z])X(?![A-Z])", name);
  }

  void execute(String... statements) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The rows of a query whose columns are all whole numbers. */
  List<List<Object>> numbers(String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        ResultSet result = connection.createStatement().executeQuery(sql)) {
      List<List<Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getLong(i));
        }
        rows.add(row);
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  int count(String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        ResultSet result = connection.createStatement().executeQuery(sql)) {
      int count = 0;
      while (result.next()) {
        count++;
      }
      return count;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Starts to write transactions that each raise a level by one, move a row and add another. */
  Writer keepWriting() {
    Writer writer = new Writer(this);
    writer.done = CompletableFuture.runAsync(writer::write, job -> new Thread(job).start());
    return writer;
  }

  /** Writes until it is closed. */
  static final class Writer implements AutoCloseable {
    private final Erp erp;
    private final AtomicBoolean open = new AtomicBoolean(true);
    private final AtomicInteger committed = new AtomicInteger();
    private CompletableFuture<Void> done;

    private Writer(Erp erp) {
      this.erp = erp;
    }

    private void write() {
      try (Connection connection = DriverManager.getConnection(erp.url);
          Statement statement = connection.createStatement()) {
        connection.setAutoCommit(false);
        for (int n = 1; open.get(); n++) {
          statement.execute("UPDATE stock SET level = level + 1 WHERE id = " + (1 + n % BUSY));
          statement.execute("UPDATE stock SET id = -id WHERE id = " + (BUSY + n));
          statement.execute("INSERT INTO stock VALUES (" + (1_000_000 + n) + ", 0)");
          // Transactions that stay open straddle the start of the snapshot.
          Thread.sleep(20);
          connection.commit();
          committed.incrementAndGet();
        }
      } catch (SQLException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    int committed() {
      return committed.get();
    }

    @Override
    public void close() {
      open.set(false);
      done.join();
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
