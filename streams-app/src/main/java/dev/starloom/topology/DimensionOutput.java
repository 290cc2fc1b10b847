package dev.starloom.topology;

import dev.starloom.model.Column;
import dev.starloom.model.Type;
import dev.starloom.rules.DimensionPlan;
import dev.starloom.rules.DimensionRows;
import dev.starloom.rules.Key;
import dev.starloom.rules.Member;
import dev.starloom.rules.Packer;
import dev.starloom.rules.Series;
import dev.starloom.rules.Subject;
import dev.starloom.rules.SurrogateKeys;
import dev.starloom.rules.Timeline;
import dev.starloom.rules.Times;
import dev.starloom.rules.Unpacker;
import dev.starloom.rules.Window;
import dev.starloom.schemas.ColumnSpec;
import dev.starloom.schemas.RowWriter;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Emits one dimension's rows and its inference events. No row is emitted twice running. */
final class DimensionOutput {
  private static final List<Column> EVENT =
      List.of(
          new Column("surrogate_key", Type.LONG),
          new Column("event", Type.STRING),
          new Column("natural_key", Type.STRING),
          new Column("fact", Type.STRING),
          new Column("fact_key", Type.STRING),
          new Column("happened_at", Type.TIMESTAMP));

  private final Task task;
  private final DimensionPlan plan;
  private final Output rows;
  private final Output events;

  DimensionOutput(Task task, DimensionPlan plan) {
    this.task = task;
    this.plan = plan;
    rows = task.output(Tables.dimension(task.model(), plan.dimension()));
    String topic = task.topics().inferred(plan.dimension());
    List<ColumnSpec> columns = Tables.specs(EVENT);
    events =
        new Output(
            task.outbox(),
            topic,
            new RowWriter(task.wiring().registry(), topic, columns.subList(0, 1), columns));
  }

  /** Emits a version, and deletes the versions that used to start inside it. */
  void put(Dossier dossier, Member.Version version) {
    Series emitted = Owned.EMITTED.of(dossier);
    Window valid = version.valid();
    byte[] before = emitted.get(valid.from());
    long last = before == null ? Output.NOTHING : new Unpacker(before).fixed();
    long now = rows.putIfChanged(last, version.row());
    if (now != last) {
      emitted.put(valid.from(), new Packer(8).fixed(now).toBytes());
    }
    for (long gone = emitted.after(valid.from()); gone < valid.to(); gone = emitted.after(gone)) {
      rows.delete(surrogateKey(dossier.row(), gone));
      emitted.remove(gone);
    }
  }

  /** Emits the rows that a placeholder stands for, and says whether they are new. */
  boolean putPlaceholder(Dossier dossier) {
    Series emitted = Owned.EMITTED.of(dossier);
    if (emitted.get(Times.BEGINNING) != null) {
      return false;
    }
    DimensionRows.placeholders(plan, dossier.row()).forEach(rows::put);
    emitted.put(Times.BEGINNING, new Packer(8).fixed(Output.NOTHING).toBytes());
    return true;
  }

  /** Gives a member that is not real its inferred row, unless it has it. */
  void infer(Dossier dossier, Key cause) {
    if (putPlaceholder(dossier)) {
      Owned.INFERRED.of(dossier).put(0, Timeline.GAP);
      Subject fact = task.plan().subject(cause);
      event(dossier.row(), "inferred", fact.name(), fact.describe(cause));
    }
  }

  void becameReal(Dossier dossier) {
    Series inferred = Owned.INFERRED.of(dossier);
    if (inferred.get(0) != null) {
      inferred.remove(0);
      event(dossier.row(), "real", null, null);
    }
  }

  private void event(Key member, String event, @Nullable String fact, @Nullable String factKey) {
    events.put(
        surrogateKey(member, Times.BEGINNING),
        event,
        plan.describe(member),
        fact,
        factKey,
        Instant.ofEpochMilli(task.outbox().now()));
  }

  private long surrogateKey(Key member, long validFrom) {
    return SurrogateKeys.of(plan.name(), member.parts(plan.key().size()), validFrom);
  }
}
