package dev.starloom.connectors.sink;

import static dev.starloom.connectors.sink.Shop.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.schemas.ColumnSpec;
import dev.starloom.schemas.ColumnSpec.Type;
import dev.starloom.schemas.TableSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How every dialect must prepare tables and answer queries. */
abstract class WarehouseContract {
  private static final ColumnSpec CHANNEL = ColumnSpec.of("channel", Type.STRING);

  private Rig rig;
  private Warehouse warehouse;

  abstract Rig newRig();

  @BeforeEach
  void open() {
    rig = newRig();
    warehouse = rig.warehouse;
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void changesTellWhatPrepareWillDoAndTouchNothing() {
    List<String> changes = warehouse.changes(Shop.TABLES);
    assertThat(changes).contains("Create table fact_sales", "Create table audit_batches");
    assertThat(warehouse.offsets()).isEmpty();

    assertThat(warehouse.prepare(Shop.TABLES)).isEqualTo(changes);
    assertThat(warehouse.changes(Shop.TABLES)).isEmpty();
    assertThat(warehouse.changes(Shop.withSalesColumn(CHANNEL)))
        .containsExactly("Add column channel TEXT to fact_sales");
  }

  @Test
  void columnThatLeavesTheModelStaysAndKeepsItsType() {
    warehouse.prepare(Shop.withSalesColumn(CHANNEL));
    assertThat(warehouse.prepare(Shop.TABLES)).isEmpty();
    assertThat(warehouse.changes(Shop.withSalesColumn(CHANNEL))).isEmpty();

    assertThatThrownBy(
            () -> warehouse.prepare(Shop.withSalesColumn(ColumnSpec.of("channel", Type.INT))))
        .hasMessageContainingAll("fact_sales.channel is TEXT", "INTEGER", "new name");
  }

  @Test
  void changedKeyIsRefused() {
    ColumnSpec id = ColumnSpec.of("id", Type.INT);
    warehouse.prepare(List.of(CUSTOMER, Shop.plain("visits", id, CHANNEL)));
    List<TableSpec> changed =
        List.of(
            Shop.dimension("customer", "city", "customer_hash"), Shop.plain("visits", CHANNEL, id));

    assertThatThrownBy(() -> warehouse.prepare(changed))
        .hasMessageContainingAll("`surrogate_keys` of dim_customer", "identified by [id]");
  }

  @Test
  void foreignTablesAndColumnsAreNotTakenOver() {
    warehouse.prepare(Shop.TABLES);
    rig.execute(
        "CREATE TABLE ~.visits (channel TEXT, batch_id UUID)",
        "ALTER TABLE ~.fact_sales ADD COLUMN channel TEXT");

    assertThatThrownBy(() -> warehouse.prepare(List.of(Shop.plain("visits", CHANNEL))))
        .hasMessageContaining("visits exists, and Starloom did not create it");
    assertThatThrownBy(() -> warehouse.prepare(Shop.withSalesColumn(CHANNEL)))
        .hasMessageContaining("fact_sales.channel exists, and Starloom did not add it");
    try (Warehouse other = Warehouse.open(rig.address.url(), rig.address.schema(), "bank")) {
      assertThatThrownBy(() -> other.prepare(Shop.TABLES))
          .hasMessageContaining("tables of the model \"shop\"");
    }
  }

  @Test
  void newerFormatIsRefused() {
    warehouse.prepare(Shop.TABLES);
    rig.execute("UPDATE ~.starloom_tables SET format = 2");

    assertThatThrownBy(() -> warehouse.prepare(Shop.TABLES)).hasMessageContaining("Upgrade");
  }

  @Test
  void offsetsAreThoseCommittedWithTheRows() {
    rig.topics.put(CUSTOMER, 10L, "C1", "Oslo");
    rig.topics.put(CUSTOMER, 10L, "C1", "Lyon");
    rig.task(List.of(CUSTOMER)).poll();

    var partitions = MemoryTopics.partitions(List.of(CUSTOMER));
    var id = rig.topics.describe(partitions).get(partitions.get(0)).topicId();
    assertThat(warehouse.offsets().values())
        .containsExactlyInAnyOrder(new Position(id, 0), new Position(id, 3));
  }

  @Test
  void queriesShareOneSnapshotWhileTheSinkCommits() {
    DrivenTask task = rig.task();
    List<Long> counts = new ArrayList<>();
    warehouse.query(
        List.of(
            "SELECT count(*) FROM dim_product;", "-- later\n(SELECT count(*) FROM dim_customer)"),
        result -> {
          result.next();
          counts.add(result.getLong(1));
          rig.topics.put(CUSTOMER, 10L, "C1", "Oslo");
          task.poll();
        });

    assertThat(counts).containsExactly(0L, 0L);
    assertThat(rig.rows("SELECT city, ';' FROM dim_customer")).containsExactly("Oslo|;");
    assertThat(rig.rows("EXPLAIN SELECT * FROM dim_customer")).isNotEmpty();
  }

  @Test
  void queriesCannotWrite(@TempDir Path directory) {
    rig.topics.put(CUSTOMER, 10L, "C1", "Oslo");
    rig.task().poll();
    String sequence = Sql.text(Sql.name(rig.address.schema()) + ".starloom_seq_dim_product");

    for (String sql :
        List.of(
            "DELETE FROM dim_customer",
            "COMMIT",
            "SELECT 1; COMMIT; DELETE FROM dim_customer",
            "WITH gone AS (DELETE FROM dim_customer RETURNING 1) SELECT * FROM gone",
            "EXPLAIN ANALYZE DELETE FROM dim_customer",
            "SELECT nextval(" + sequence + ")",
            "COPY dim_customer TO " + Sql.text(directory.resolve("out.csv")),
            "")) {
      assertThatThrownBy(() -> rig.rows(sql), sql).isInstanceOf(WarehouseException.class);
    }
    assertThat(rig.rows("SELECT city FROM dim_customer")).containsExactly("Oslo");
    assertThat(directory).isEmptyDirectory();
  }
}
