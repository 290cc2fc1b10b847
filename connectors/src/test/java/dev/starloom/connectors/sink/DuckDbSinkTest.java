package dev.starloom.connectors.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.schemas.ColumnSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DuckDbSinkTest {
  @TempDir Path directory;

  @Nested
  class Loading extends LoadingContract {
    @Override
    Rig newRig() {
      return rig("It's a Schema");
    }
  }

  @Nested
  class Bulk extends BulkContract {
    @Override
    Rig newRig() {
      return rig("It's a Schema");
    }
  }

  @Nested
  class Recovery extends RecoveryContract {
    @Override
    Rig newRig() {
      return rig("mart");
    }
  }

  @Nested
  class Preparing extends WarehouseContract {
    @Override
    Rig newRig() {
      return rig("reports");
    }
  }

  @Test
  void namesThatDifferOnlyInCaseAreOneName() {
    try (Rig rig = rig(null)) {
      var twins = Shop.withSalesColumn(ColumnSpec.of("Quantity", ColumnSpec.Type.INT));
      assertThatThrownBy(() -> rig.warehouse.prepare(twins))
          .hasMessageContaining("quantity and Quantity are one name");

      rig.execute("CREATE TABLE Fact_Sales (id INTEGER)");
      assertThatThrownBy(() -> rig.warehouse.prepare(Shop.TABLES))
          .hasMessageContaining("did not create it");
    }
  }

  @Test
  void queriesCannotReachFilesOrSettings() throws IOException {
    String file = Sql.text(Files.writeString(directory.resolve("private.csv"), "a\n1\n"));
    try (Rig rig = rig(null)) {
      for (String sql :
          List.of(
              "SELECT * FROM " + file,
              "SELECT (SELECT count(*) FROM read_text(" + file + "))",
              "SELECT * FROM query('SELECT 1')",
              "SELECT * FROM enable_logging()",
              "ATTACH " + Sql.text(directory.resolve("other.duckdb")),
              "SET enable_external_access = true")) {
        assertThatThrownBy(() -> rig.rows(sql), sql).isInstanceOf(WarehouseException.class);
      }
      assertThat(rig.rows("FROM range(2)")).containsExactly("0", "1");
      assertThat(rig.rows("DESCRIBE SELECT 1")).hasSize(1);
    }
  }

  @Test
  void memoryIsBoundedUnlessTheUrlSaysOtherwise() {
    String limit = "SELECT current_setting('memory_limit')";
    try (Rig rig = rig(null)) {
      assertThat(rig.rows(limit)).containsExactly("488.2 MiB");
    }
    try (Rig rig = new Rig(url() + ";memory_limit=2GiB", null)) {
      assertThat(rig.rows(limit)).containsExactly("2.0 GiB");
    }
  }

  @Test
  void fileCanBeReadAloneAndIsNotCreatedByReading() {
    try (Warehouse absent = Warehouse.openReadOnly(url(), null, "shop")) {
      assertThat(absent.changes(Shop.TABLES)).contains("Create table fact_sales");
    }
    assertThat(directory).isEmptyDirectory();

    try (Rig rig = rig(null)) {
      rig.task();
    }
    try (Warehouse alone = Warehouse.openReadOnly(url(), null, "shop")) {
      assertThat(alone.changes(Shop.TABLES)).isEmpty();
      assertThat(alone.offsets()).hasSize(8);
      alone.query(List.of(Shop.REPORT), result -> assertThat(result.next()).isFalse());
    }
  }

  @Test
  void schemaMayShareItsNameWithTheFile() {
    try (Rig rig = rig("sales")) {
      rig.topics.put(Shop.PRODUCT, 900L, "P1", "Tea");
      rig.task().poll();

      assertThat(rig.rows("SELECT label FROM dim_product")).containsExactly("Tea");
    }
  }

  private Rig rig(String schema) {
    return new Rig(url(), schema);
  }

  private String url() {
    return "jdbc:duckdb:" + directory.resolve("sales.duckdb");
  }
}
