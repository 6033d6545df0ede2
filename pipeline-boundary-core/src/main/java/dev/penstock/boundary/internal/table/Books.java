package dev.penstock.boundary.internal.table;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Takeover;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.sink.SinkException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The sink's own two tables in a target's schema: its markers, and what is staged. */
final class Books {
  private static final String CREATE =
      """
      CREATE TABLE IF NOT EXISTS %s (
        table_name TEXT NOT NULL, partition_name TEXT NOT NULL, asset TEXT NOT NULL,
        store_id TEXT NOT NULL, generation BIGINT NOT NULL, version TEXT NOT NULL,
        void BOOLEAN NOT NULL, PRIMARY KEY (table_name, partition_name));
      CREATE TABLE IF NOT EXISTS %s (
        table_name TEXT NOT NULL, version TEXT NOT NULL, PRIMARY KEY (table_name, version))
      """;
  private static final String MARK =
      """
      INSERT INTO %s VALUES (?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (table_name, partition_name) DO UPDATE SET store_id = excluded.store_id, generation = excluded.generation,
        version = excluded.version, void = excluded.void
      """;

  /** A slot's marker; a void one names a publication that was given up. */
  record Entry(Slot slot, Sink.Marker marker, boolean isVoid) {}

  private final Sql sql;
  private final Target target;
  private final String markers;
  private final String staged;

  Books(Sql sql, Target target) {
    this.sql = sql;
    this.target = target;
    markers = target.beside("pipeline_marker");
    staged = target.beside("pipeline_staged");
  }

  /** Notes an attempt, in the transaction that makes its staging table. */
  void enter(String version) throws SQLException, SinkException {
    if (!exist()) {
      sql.lock(markers);
      sql.execute(CREATE.formatted(markers, staged));
    }
    // The store tells tables apart by their names as written, which can differ for one table.
    List<String> others =
        sql.list(
            "SELECT asset FROM " + markers + " WHERE table_name = ? AND asset <> ? LIMIT 1",
            row -> row.getString(1),
            target.table(),
            target.layout().asset());
    if (!others.isEmpty()) {
      throw new SinkException(
          FailureClass.CONFLICT,
          "that table holds the asset " + others.get(0) + ". Give each asset its own");
    }
    sql.update(
        "INSERT INTO " + staged + " VALUES (?, ?) ON CONFLICT DO NOTHING", target.table(), version);
  }

  void strike(String version) throws SQLException {
    if (exist()) {
      sql.update(
          "DELETE FROM " + staged + " WHERE table_name = ? AND version = ?",
          target.table(),
          version);
    }
  }

  Set<String> staged() throws SQLException {
    return exist()
        ? Set.copyOf(
            sql.list(
                "SELECT version FROM " + staged + " WHERE table_name = ?",
                row -> row.getString(1),
                target.table()))
        : Set.of();
  }

  List<Entry> markers(Collection<Slot> slots) throws SQLException {
    if (!exist()) {
      return List.of();
    }
    return sql.list(
        "SELECT * FROM " + markers + " WHERE table_name = ? AND partition_name = ANY (?)",
        row ->
            new Entry(
                new Slot(target.layout().asset(), row.getString("partition_name")),
                new Sink.Marker(
                    row.getString("store_id"),
                    row.getLong("generation"),
                    row.getString("version"),
                    Optional.empty()),
                row.getBoolean("void")),
        target.table(),
        slots.stream().map(Slot::partitionName).toArray(String[]::new));
  }

  Set<String> marked() throws SQLException {
    return exist()
        ? Set.copyOf(
            sql.list(
                "SELECT partition_name FROM " + markers + " WHERE table_name = ? AND asset = ?",
                row -> row.getString(1),
                target.table(),
                target.layout().asset()))
        : Set.of();
  }

  /** Takes the table's lock, as a publication does. */
  void stamp(List<Takeover.Stamp> stamps) throws SQLException {
    sql.lock(target.name());
    Set<Entry> entries = Set.copyOf(markers(stamps.stream().map(Takeover.Stamp::slot).toList()));
    for (Takeover.Stamp stamp : stamps) {
      if (entries.contains(new Entry(stamp.slot(), stamp.found(), stamp.isVoid()))) {
        mark(stamp.slot(), stamp.next(), stamp.isVoid());
      }
    }
  }

  void mark(Slot slot, Sink.Marker marker, boolean isVoid) throws SQLException {
    sql.update(
        MARK.formatted(markers),
        target.table(),
        slot.partitionName(),
        slot.asset(),
        marker.storeId(),
        marker.generation(),
        marker.version(),
        isVoid);
  }

  private boolean exist() throws SQLException {
    return sql.count("SELECT count(to_regclass(?))", staged) == 1;
  }
}
