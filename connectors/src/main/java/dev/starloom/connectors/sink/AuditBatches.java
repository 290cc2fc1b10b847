package dev.starloom.connectors.sink;

import dev.starloom.schemas.TableSpec;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The book with one row for each transaction and table. */
final class AuditBatches {
  static final String TABLE = "audit_batches";

  /** What one transaction did to one table. */
  static final class Tally {
    long inserted;
    long updated;
    long deleted;
    long unchanged;
    long rejected;
    String offsets = "{}";
  }

  private AuditBatches() {}

  static Layout layout() {
    Map<String, String> columns = new LinkedHashMap<>();
    columns.put(Star.BATCH_ID, "UUID");
    columns.put("table_name", "TEXT");
    columns.put("started_at", "TIMESTAMPTZ");
    columns.put("finished_at", "TIMESTAMPTZ");
    for (String count : List.of("inserted", "updated", "deleted", "unchanged", "rejected")) {
      columns.put(count, "BIGINT");
    }
    columns.put("offsets", "TEXT");
    return new Layout(columns, List.of("table_name", Star.BATCH_ID), List.of(), null);
  }

  static void write(Session session, UUID batch, Instant started, Map<String, Tally> tallies) {
    String times = Sql.moment(started) + ", " + Sql.moment(Instant.now());
    String rows =
        Sql.join(
            ", ",
            tallies.entrySet(),
            entry -> {
              Tally tally = entry.getValue();
              return "(%s, %s, %s, %s, %s, %s, %s, %s, %s)"
                  .formatted(
                      Sql.uuid(batch),
                      Sql.text(entry.getKey()),
                      times,
                      tally.inserted,
                      tally.updated,
                      tally.deleted,
                      tally.unchanged,
                      tally.rejected,
                      Sql.text(tally.offsets));
            });
    session.execute(insert(session) + " VALUES " + rows);
  }

  /**
   * A condition: the table is empty, and not by the sink's doing. Either the book says that it has
   * rows, or it was loaded and the book has been emptied with it.
   */
  static String wasEmptied(Session session, TableSpec table) {
    return """
    CASE WHEN EXISTS (SELECT 1 FROM %1$s) THEN FALSE ELSE coalesce(
      (SELECT sum(inserted - deleted) <> 0 FROM %2$s WHERE table_name = %4$s),
      EXISTS (SELECT 1 FROM %3$s WHERE table_name = %4$s AND loaded_at IS NOT NULL)) END\
    """
        .formatted(
            session.qualified(table.name()),
            session.qualified(TABLE),
            session.qualified(Offsets.TABLE),
            Sql.text(table.name()));
  }

  /** The statement that books the rows of an emptied table as deleted, so that its sums hold. */
  static String writeOff(Session session, TableSpec table) {
    return """
    %1$s SELECT %2$s, %3$s, %4$s, %4$s, 0, 0, sum(inserted - deleted), 0, 0, '{}'
    FROM %5$s WHERE table_name = %3$s HAVING sum(inserted - deleted) <> 0\
    """
        .formatted(
            insert(session),
            Sql.uuid(UUID.randomUUID()),
            Sql.text(table.name()),
            Sql.moment(Instant.now()),
            session.qualified(TABLE));
  }

  private static String insert(Session session) {
    return "INSERT INTO %s (%s)"
        .formatted(
            session.qualified(TABLE), Sql.join(", ", layout().columns().keySet(), Sql::name));
  }
}
