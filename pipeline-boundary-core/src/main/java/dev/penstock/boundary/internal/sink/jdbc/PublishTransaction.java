package dev.penstock.boundary.internal.sink.jdbc;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One try at ending a publication: the markers' compare-and-set, with or without the data. */
final class PublishTransaction {
  private record TablePart(UnappliedPublication.AssetChange change, TargetTable target, SinkMetadataTables books) {}

  private final SinkTransaction sql;
  private final List<TablePart> parts = new ArrayList<>();

  /** Locks the tables against every other application, in an order that all share. */
  PublishTransaction(SinkTransaction sql, UnappliedPublication publication) throws SQLException, IOException {
    this.sql = sql;
    for (UnappliedPublication.AssetChange change : publication.changes()) {
      TargetTable target = TargetTable.resolve(sql, change.layout());
      new SinkMetadataSchema(sql, target).upgrade();
      parts.add(new TablePart(change, target, new SinkMetadataTables(sql, target)));
    }
    for (String table : parts.stream().map(part -> part.target().name()).sorted().toList()) {
      sql.lock(table);
    }
  }

  InPlaceSink.Outcome end(boolean withData) throws SQLException, SinkException {
    Optional<InPlaceSink.Outcome> earlier = alreadyEnded();
    if (earlier.isPresent()) {
      return earlier.get();
    }
    for (TablePart part : parts) {
      // A marker set in the wrong database would not stop the data landing in the right one.
      if (!part.books().staged().contains(part.change().version())) {
        throw new SinkException(
            FailureClass.CONFLICT,
            "its output was not staged in the database that the connection leads to here");
      }
    }
    if (withData) {
      changeRows();
    }
    for (TablePart part : parts) {
      part.books().noteTarget();
      for (var slot : part.change().markers().entrySet()) {
        part.books().mark(slot.getKey(), slot.getValue(), !withData);
      }
      if (withData) {
        part.books().keepCheckpoint(part.change().checkpoint());
      }
    }
    return withData ? InPlaceSink.Outcome.APPLIED : InPlaceSink.Outcome.VOID;
  }

  private void changeRows() throws SQLException, SinkException {
    List<TableChange> changes = new ArrayList<>();
    for (TablePart part : parts) {
      new TablePrivileges(sql, part.target()).requireAccess();
      TableChange change =
          TableChange.of(
              sql, part.target(), part.change().version(), part.change().markers().keySet());
      if (change.merge().isPresent()) {
        change.merge().get().buryDeletions();
      }
      changes.add(change);
    }
    new OrderedChanges(sql, changes).apply();
  }

  private Optional<InPlaceSink.Outcome> alreadyEnded() throws SQLException {
    Optional<InPlaceSink.Outcome> ended = Optional.empty();
    for (TablePart part : parts) {
      for (SinkMetadataTables.MarkerRow entry : part.books().markers(part.change().markers().keySet())) {
        Sink.Marker mine = requireNonNull(part.change().markers().get(entry.slot()));
        if (entry.marker().isSameDecision(mine)) {
          ended =
              Optional.of(entry.isVoid() ? InPlaceSink.Outcome.VOID : InPlaceSink.Outcome.APPLIED);
        } else if (entry.marker().generation() >= mine.generation()
            || !entry.marker().storeId().equals(mine.storeId())) {
          return Optional.of(InPlaceSink.Outcome.PASSED_BY);
        }
      }
    }
    return ended;
  }
}
