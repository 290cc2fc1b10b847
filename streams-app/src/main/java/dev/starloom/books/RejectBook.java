package dev.starloom.books;

import dev.starloom.model.Model;
import dev.starloom.model.Target;
import dev.starloom.schemas.RowWriter;
import dev.starloom.schemas.TableSpec;
import dev.starloom.service.Query;
import dev.starloom.service.Rows;
import dev.starloom.service.Session;
import dev.starloom.service.WarehouseReader;
import dev.starloom.topology.Tables;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Reads {@code audit_rejects}, and dismisses rows from it. */
public final class RejectBook {
  /** By source and offset, which for a loaded file is the order of its lines. */
  static final String IN_ORDER =
      "ORDER BY source, CAST(split_part(split_part(origin, '@', 2), ' ', 1) AS bigint), origin, target";

  private static final int MOST_OF_ONE_KEY = 20;

  private RejectBook() {}

  /** The largest group comes first. */
  public static List<Reject.Group> groups(WarehouseReader warehouse, RejectFilter filter) {
    return groups(warehouse.query(List.of(groupsQuery(filter))).get(0));
  }

  public static List<Reject> list(WarehouseReader warehouse, RejectFilter filter, int most) {
    return read(warehouse, filter.select(Reject.columns("payload"), IN_ORDER + " LIMIT " + most));
  }

  /** The ids of those that can be dismissed. */
  public static List<String> invalidIds(WarehouseReader warehouse, RejectFilter filter) {
    Query ids = filter.invalidOnly().select("reject_id", "");
    return Cells.read(warehouse, ids).stream().map(row -> row.text(0)).toList();
  }

  /** Writes a tombstone for each to the book's topic, which the warehouse follows. */
  public static void dismiss(Model model, Session session, List<String> ids) {
    TableSpec book = Tables.rejects(model);
    RowWriter writer = new RowWriter(session.registry(), book);
    Outgoing.send(
        session.kafka(),
        ids.stream().map(id -> new ProducerRecord<>(book.topic(), writer.key(id), null)));
  }

  static List<Reject> invalidWithKey(WarehouseReader warehouse, Target target, String recordKey) {
    RejectFilter filter =
        RejectFilter.ALL
            .invalidOnly()
            .and("table_name = ? AND record_key = ?", target.table(), recordKey);
    return read(
        warehouse,
        filter.select(
            Reject.columns("left(payload, 10000)"), IN_ORDER + " LIMIT " + MOST_OF_ONE_KEY));
  }

  static Query groupsQuery(RejectFilter filter) {
    // One min() over both columns keeps an origin with its own detail.
    return filter.select(
        "target, table_name, source, reason, field, count(*), min(origin || ': ' || detail)",
        "GROUP BY 1, 2, 3, 4, 5 ORDER BY 6 DESC, 1, 2, 3, 4, 5");
  }

  static List<Reject.Group> groups(Rows rows) {
    return Cells.of(rows).stream()
        .map(
            row ->
                new Reject.Group(
                    row.text(0),
                    row.text(1),
                    row.text(2),
                    row.text(3),
                    row.optionalText(4),
                    row.number(5),
                    row.text(6)))
        .toList();
  }

  private static List<Reject> read(WarehouseReader warehouse, Query query) {
    return Cells.read(warehouse, query).stream().map(Reject::of).toList();
  }
}
