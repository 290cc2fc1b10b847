package dev.starloom.connectors.sink;

import dev.starloom.connectors.sink.WarehouseException.Kind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection to the model's schema. It runs SQL, and words failures for the user. */
final class Session implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);
  private static final int PING_SECONDS = 10;

  /** Reads the current row of a result. */
  interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  private final Address address;
  private final Dialect dialect;
  private final Connection connection;
  private final String catalog;
  private final String schema;

  Session(Address address, Dialect dialect, Connection connection) throws SQLException {
    this.address = address;
    this.dialect = dialect;
    this.connection = connection;
    catalog = connection.getCatalog();
    String chosen = address.schema() == null ? connection.getSchema() : address.schema();
    if (chosen == null) {
      connection.close();
      throw new WarehouseException(
          Kind.REFUSED,
          "The login to the warehouse %s has no schema that it may use. Name one with `schema:` in the model."
              .formatted(address));
    }
    schema = chosen;
    connection.setAutoCommit(false);
  }

  static Session open(Address address, boolean readOnly) {
    Dialect dialect = address.dialect();
    try {
      return new Session(address, dialect, dialect.connect(address.url(), readOnly));
    } catch (SQLException e) {
      throw failure(address, "Cannot open the warehouse " + address, e);
    }
  }

  Dialect dialect() {
    return dialect;
  }

  Connection connection() {
    return connection;
  }

  String model() {
    return address.model();
  }

  String schema() {
    return schema;
  }

  // With the catalog, since DuckDB cannot tell a schema from a database file of the same name.
  String qualifiedSchema() {
    return Sql.name(catalog) + "." + Sql.name(schema);
  }

  String qualified(String table) {
    return qualifiedSchema() + "." + Sql.name(table);
  }

  boolean hasSchema() {
    String schemas =
        "SELECT schema_name FROM information_schema.schemata WHERE catalog_name = current_database()";
    return query(schemas, row -> dialect.fold(row.getString(1))).contains(dialect.fold(schema));
  }

  boolean has(String table) {
    return holds(
        "EXISTS (SELECT 1 FROM (%s) c (table_name, column_name) WHERE table_name = %s)"
            .formatted(dialect.columnsOf(schema), Sql.text(table)));
  }

  /** Runs a statement and returns how many rows it wrote. */
  long execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return Math.max(0, statement.getLargeUpdateCount());
    } catch (SQLException e) {
      LOG.debug("Failed: {}", sql);
      throw failure(e);
    }
  }

  <T> List<T> query(String sql, RowMapper<T> mapper) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<T> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(mapper.map(result));
      }
      return rows;
    } catch (SQLException e) {
      LOG.debug("Failed: {}", sql);
      throw failure(e);
    }
  }

  boolean holds(String condition) {
    return query("SELECT " + condition, row -> row.getBoolean(1)).get(0);
  }

  void commit() {
    try {
      connection.commit();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  void rollback() {
    try {
      connection.rollback();
    } catch (SQLException e) {
      LOG.debug("The transaction had ended already: {}", dialect.explain(e));
    }
  }

  boolean isAlive() {
    try {
      return connection.isValid(PING_SECONDS);
    } catch (SQLException e) {
      return false;
    }
  }

  /** Disconnects, which rolls back what was not committed. */
  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("The connection was broken already: {}", dialect.explain(e));
    }
  }

  WarehouseException failure(SQLException cause) {
    boolean away = dialect.classify(cause) == Kind.UNAVAILABLE;
    return failure("The warehouse " + address + (away ? " is unavailable" : " says"), cause);
  }

  WarehouseException failure(String context, SQLException cause) {
    return failure(address, context, cause);
  }

  private static WarehouseException failure(Address address, String context, SQLException cause) {
    Dialect dialect = address.dialect();
    String words = dialect.explain(cause).replace(address.url(), address.toString());
    return new WarehouseException(dialect.classify(cause), context + ": " + words);
  }
}
