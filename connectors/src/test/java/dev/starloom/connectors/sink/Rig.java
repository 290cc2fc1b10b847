package dev.starloom.connectors.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.schemas.TableSpec;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import org.apache.kafka.common.TopicPartition;

/** A real warehouse, topics in memory, and the tasks between them. */
final class Rig implements AutoCloseable {
  enum Break {
    BEFORE_COMMIT,
    AFTER_COMMIT
  }

  final MemoryTopics topics = new MemoryTopics();
  final Address address;
  final Warehouse warehouse;
  private final List<DrivenTask> tasks = new ArrayList<>();
  private volatile Break nextBreak;

  Rig(String url, String schema) {
    address = new Address(url, schema, "shop");
    warehouse = Warehouse.open(url, schema, "shop");
  }

  DrivenTask task() {
    return task(Shop.TABLES);
  }

  DrivenTask task(List<TableSpec> tables) {
    return task(tables, MemoryTopics.partitions(tables));
  }

  DrivenTask task(List<TableSpec> tables, Collection<TopicPartition> partitions) {
    DrivenTask task = new DrivenTask(this::breakableSession, tables, topics, partitions);
    tasks.add(task);
    return task;
  }

  /** Cuts the connection of the task that commits next. */
  void cutConnection(Break when) {
    nextBreak = when;
  }

  /** A query's rows, each as its values with bars between them. */
  List<String> rows(String sql) {
    List<String> rows = new ArrayList<>();
    warehouse.query(
        List.of(sql),
        result -> {
          while (result.next()) {
            StringJoiner row = new StringJoiner("|");
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
              row.add(result.getString(i));
            }
            rows.add(row.toString());
          }
        });
    return rows;
  }

  /** Runs statements as the warehouse's owner would. {@code ~} stands for the schema. */
  void execute(String... statements) {
    try (Session session = Session.open(address, false)) {
      for (String statement : statements) {
        session.execute(statement.replace("~", Sql.name(session.schema())));
        session.commit();
      }
    }
  }

  void assertBooksAddUp() {
    assertBooksAddUp(Shop.TABLES);
  }

  void assertBooksAddUp(List<TableSpec> tables) {
    for (TableSpec table : tables) {
      String net = "SELECT coalesce(sum(inserted - deleted), 0) FROM audit_batches";
      assertThat(rows(net + " WHERE table_name = '" + table.name() + "'"))
          .as(table.name())
          .isEqualTo(rows("SELECT count(*) FROM " + table.name()));
      String strays = " WHERE batch_id NOT IN (SELECT batch_id FROM audit_batches)";
      assertThat(rows("SELECT batch_id FROM " + table.name() + strays)).isEmpty();
    }
  }

  @Override
  public void close() {
    tasks.forEach(DrivenTask::close);
    warehouse.close();
  }

  private Session breakableSession() {
    Dialect dialect = address.dialect();
    try {
      return new Session(address, dialect, breakable(dialect.connect(address.url(), false)));
    } catch (SQLException e) {
      return Session.open(address, false);
    }
  }

  private Connection breakable(Connection real) {
    return (Connection)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("commit") && nextBreak != null) {
                if (nextBreak == Break.AFTER_COMMIT) {
                  real.commit();
                }
                nextBreak = null;
                real.close();
                throw new SQLException("The connection was cut.", "08006");
              }
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
