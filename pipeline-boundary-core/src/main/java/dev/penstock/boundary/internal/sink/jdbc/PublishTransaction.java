package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One transaction that applies or abandons a publication: it compares the markers, changes the rows
 * if it applies, and sets the markers.
 */
final class PublishTransaction {
  private record TablePart(PendingChange change, TargetTable target, SinkMetadataTables metadata) {}

  private final SinkTransaction sql;
  private final List<TablePart> parts = new ArrayList<>();

  /**
   * Locks the tables against every other publication, in name order so that two cannot deadlock.
   */
  PublishTransaction(SinkTransaction sql, SinkEnvironment environment, List<PendingChange> changes)
      throws SQLException, IOException {
    this.sql = sql;
    for (PendingChange change : changes) {
      TargetTable target = TargetTable.resolve(sql, environment, change.destination());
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
      if (!part.metadata().staged().contains(part.change().version())) {
        throw new SinkException(
            FailureClass.CONFLICT,
            "its output was not staged in the database that the connection leads to here");
      }
    }
    if (withData) {
      changeRows();
    }
    for (TablePart part : parts) {
      part.metadata().noteTarget();
      for (var slot : part.change().markers().entrySet()) {
        part.metadata().mark(slot.getKey(), slot.getValue(), !withData);
      }
      if (withData) {
        part.metadata().keepCheckpoint(part.change().checkpoint());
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
        change.merge().get().recordDeletions();
      }
      changes.add(change);
    }
    new OrderedChanges(sql, changes).apply();
  }

  private Optional<InPlaceSink.Outcome> alreadyEnded() throws SQLException {
    Optional<InPlaceSink.Outcome> ended = Optional.empty();
    for (TablePart part : parts) {
      Map<AssetSlot, Sink.Marker> found = new HashMap<>();
      Set<AssetSlot> voided = new HashSet<>();
      for (SinkMetadataTables.MarkerRow row :
          part.metadata().markers(part.change().markers().keySet())) {
        found.put(row.slot(), row.marker());
        if (row.isVoid()) {
          voided.add(row.slot());
        }
      }
      Optional<InPlaceSink.Outcome> outcome = part.change().earlierOutcome(found, voided::contains);
      if (outcome.equals(Optional.of(InPlaceSink.Outcome.PASSED_BY))) {
        return outcome;
      }
      ended = outcome.isPresent() ? outcome : ended;
    }
    return ended;
  }
}
