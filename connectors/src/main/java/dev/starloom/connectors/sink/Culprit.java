package dev.starloom.connectors.sink;

import dev.starloom.connectors.sink.WarehouseException.Kind;
import dev.starloom.schemas.TableSpec;
import java.util.Optional;
import java.util.UUID;

/**
 * Finds the row at which a batch breaks a user's constraint, since databases seldom name it. It
 * writes ever shorter starts of the batch and rolls each back.
 */
final class Culprit {
  private static final String WAY_OUT =
      "\nMend the constraint or the table. Loading then resumes by itself, and nothing is lost.";

  private final Session session;
  private final Star star;
  private final Batch batch;
  private final UUID owner;

  Culprit(Session session, Star star, Batch batch, UUID owner) {
    this.session = session;
    this.star = star;
    this.batch = batch;
    this.owner = owner;
  }

  /** The whole message for the user. */
  String describe(WarehouseException ofBatch) {
    session.rollback();
    Optional<WarehouseException> failure = attempt(batch.size());
    if (failure.isEmpty()) {
      // A deferred constraint fails only in a commit.
      return "Loading has stopped. " + ofBatch.getMessage() + WAY_OUT;
    }
    int sound = 0;
    int broken = batch.size();
    while (broken - sound > 1) {
      int middle = (sound + broken) / 2;
      Optional<WarehouseException> earlier = attempt(middle);
      if (earlier.isPresent()) {
        failure = earlier;
        broken = middle;
      } else {
        sound = middle;
      }
    }
    return "Loading has stopped at %s. %s%s"
        .formatted(row(broken - 1), failure.get().getMessage(), WAY_OUT);
  }

  private Optional<WarehouseException> attempt(int changes) {
    try {
      new Loader(session, star).write(batch.first(changes, star.inLoadOrder()), owner);
      return Optional.empty();
    } catch (WarehouseException e) {
      if (e.kind() != Kind.CONSTRAINT) {
        throw e;
      }
      return Optional.of(e);
    } finally {
      session.rollback();
    }
  }

  private String row(int index) {
    int rest = index;
    for (TableSpec table : star.inLoadOrder()) {
      Optional<Change> found = batch.changes(table).stream().skip(rest).findFirst();
      if (found.isPresent()) {
        Change change = found.get();
        boolean byKey = change.tombstone() || table.identity().isEmpty();
        return "%s row (%s) of %s"
            .formatted(
                change.tombstone() ? "the delete of the" : "the",
                change.describe(table, byKey ? table.key() : table.identity()),
                table.name());
      }
      rest -= batch.changes(table).size();
    }
    throw new IndexOutOfBoundsException(index);
  }
}
