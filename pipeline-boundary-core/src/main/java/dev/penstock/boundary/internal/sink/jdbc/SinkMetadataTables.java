package dev.penstock.boundary.internal.sink.jdbc;

import static java.util.stream.Collectors.toMap;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The sink's own tables in a target's schema: its markers, its owners, and what is staged. */
record SinkMetadataTables(SinkTransaction sql, TargetTable target) {
  private static final String MARK =
      """
      INSERT INTO %s (table_name, partition_name, asset, store_id, generation, version, void, reach)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (table_name, partition_name) DO UPDATE
      SET store_id = excluded.store_id, generation = excluded.generation,
        version = excluded.version, void = excluded.void, reach = excluded.reach
      """;
  private static final String MARKERS =
      """
      SELECT partition_name, store_id, generation, version, void, %s AS reach
      FROM %s WHERE table_name = ? AND partition_name = ANY (?)
      """;
  private static final String OWN =
      """
      INSERT INTO %s (table_name, owner, relation_id) VALUES (?, ?, CAST(to_regclass(?) AS oid))
      ON CONFLICT (table_name) DO UPDATE SET owner = excluded.owner, relation_id = excluded.relation_id
      """;
  private static final String OTHER_RELATION =
      " WHERE table_name = ? AND relation_id <> CAST(CAST(to_regclass(?) AS oid) AS bigint)";

  /** A slot's marker; a void one names a publication that was given up. */
  record MarkerRow(AssetSlot slot, Sink.Marker marker, boolean isVoid) {}

  /** Notes an attempt, in the transaction that makes its staging table. */
  void addAttempt(String version) throws SQLException, SinkException {
    // The store compares tables by their names as written, so it can miss that two names mean one
    // table.
    List<String> others =
        sql.list(
            "SELECT asset FROM "
                + target.markers()
                + " WHERE table_name = ? AND asset <> ? LIMIT 1",
            row -> row.getString(1),
            target.table(),
            target.destination().asset());
    if (!others.isEmpty()) {
      throw new SinkException(
          FailureClass.CONFLICT,
          "that table holds the asset " + others.get(0) + ". Give each asset its own");
    }
    sql.update(
        "INSERT INTO "
            + target.attempts()
            + " (table_name, version) VALUES (?, ?) ON CONFLICT DO NOTHING",
        target.table(),
        version);
  }

  /** Notes which table the attempt was given, since another could be made under its name. */
  void noteRelation(String version) throws SQLException {
    sql.update(
        "UPDATE "
            + target.attempts()
            + " SET relation_id = CAST(to_regclass(?) AS oid) WHERE table_name = ? AND version = ?",
        target.staging(version),
        target.table(),
        version);
  }

  boolean isOwnRelation(String version, String table) throws SQLException {
    return format() == 2
        && sql.count(
                "SELECT count(*) FROM "
                    + target.attempts()
                    + " WHERE table_name = ? AND version = ? AND relation_id = CAST(CAST(to_regclass(?) AS oid) AS bigint)",
                target.table(),
                version,
                table)
            == 1;
  }

  void noteColumns(String version, StagedColumns columns) throws SQLException {
    sql.update(
        "UPDATE "
            + target.attempts()
            + " SET merged_columns = ?, omitted_columns = ? WHERE table_name = ? AND version = ?",
        columns.merged().toArray(String[]::new),
        columns.omitted().toArray(String[]::new),
        target.table(),
        version);
  }

  /**
   * The columns that an attempt has staged. It is empty until they are noted, and for an attempt
   * that format 1 sealed.
   */
  Optional<StagedColumns> columns(String version) throws SQLException {
    if (format() < 2) {
      return Optional.empty();
    }
    return sql
        .list(
            "SELECT merged_columns, omitted_columns FROM "
                + target.attempts()
                + " WHERE table_name = ? AND version = ? AND merged_columns IS NOT NULL",
            row ->
                new StagedColumns(
                    List.of((String[]) row.getArray(1).getArray()),
                    List.of((String[]) row.getArray(2).getArray())),
            target.table(),
            version)
        .stream()
        .findFirst();
  }

  /** The version that a sealed table belongs to; empty if the table has been dropped. */
  Optional<String> versionOf(String sealedTable) throws SQLException {
    return sql.exists(sealedTable)
        ? staged().stream()
            .filter(version -> target.sealed(version).equals(sealedTable))
            .findFirst()
        : Optional.empty();
  }

  void removeAttempt(String version) throws SQLException {
    if (exist()) {
      sql.update(
          "DELETE FROM " + target.attempts() + " WHERE table_name = ? AND version = ?",
          target.table(),
          version);
    }
  }

  Set<String> staged() throws SQLException {
    return exist()
        ? Set.copyOf(
            sql.list(
                "SELECT version FROM " + target.attempts() + " WHERE table_name = ?",
                row -> row.getString(1),
                target.table()))
        : Set.of();
  }

  List<MarkerRow> markers(Collection<AssetSlot> slots) throws SQLException {
    int format = format();
    if (format == 0 || isRemade()) {
      return List.of();
    }
    return sql.list(
        MARKERS.formatted(format == 1 ? "CAST(NULL AS bigint)" : "reach", target.markers()),
        row ->
            new MarkerRow(
                new AssetSlot(target.destination().asset(), row.getString("partition_name")),
                new Sink.Marker(
                    row.getString("store_id"),
                    row.getLong("generation"),
                    row.getString("version"),
                    Optional.ofNullable(row.getObject("reach", Long.class))),
                row.getBoolean("void")),
        target.table(),
        slots.stream().map(AssetSlot::partitionName).toArray(String[]::new));
  }

  Set<String> marked() throws SQLException {
    return exist() && !isRemade()
        ? Set.copyOf(
            sql.list(
                "SELECT partition_name FROM "
                    + target.markers()
                    + " WHERE table_name = ? AND asset = ?",
                row -> row.getString(1),
                target.table(),
                target.destination().asset()))
        : Set.of();
  }

  /**
   * Replaces the markers that are still as they were found. It takes the table's lock, as a
   * publication does.
   */
  void swapMarkers(List<InPlaceSink.MarkerSwap> swaps) throws SQLException {
    sql.lock(target.name());
    Map<AssetSlot, MarkerRow> entries =
        markers(swaps.stream().map(InPlaceSink.MarkerSwap::slot).toList()).stream()
            .collect(toMap(MarkerRow::slot, entry -> entry));
    for (InPlaceSink.MarkerSwap swap : swaps) {
      MarkerRow entry = entries.get(swap.slot());
      if (entry != null
          && entry.marker().isSameDecision(swap.found())
          && entry.isVoid() == swap.isVoid()) {
        mark(swap.slot(), swap.next(), swap.isVoid());
      }
    }
  }

  void mark(AssetSlot slot, Sink.Marker marker, boolean isVoid) throws SQLException {
    sql.update(
        MARK.formatted(target.markers()),
        target.table(),
        slot.partitionName(),
        slot.asset(),
        marker.storeId(),
        marker.generation(),
        marker.version(),
        isVoid,
        marker.reach().orElse(null));
  }

  /**
   * Stores the checkpoint in the marker's row, so that no backup can hold the one without the
   * other.
   */
  void keepCheckpoint(Optional<String> checkpoint) throws SQLException {
    sql.update(
        "UPDATE "
            + target.markers()
            + " SET checkpoint = ? WHERE table_name = ? AND partition_name = ''",
        checkpoint.orElse(null),
        target.table());
  }

  Optional<String> checkpoint() throws SQLException {
    if (marked().isEmpty() && sql.exists(target.name()) && sql.isEmpty(target.name())) {
      return Optional.of("");
    }
    return ofFormat2(
        "SELECT checkpoint FROM "
            + target.markers()
            + " WHERE table_name = ? AND partition_name = '' AND checkpoint IS NOT NULL");
  }

  Optional<String> owner() throws SQLException {
    return ofFormat2("SELECT owner FROM " + target.owners() + " WHERE table_name = ?");
  }

  void own(String owner) throws SQLException {
    if (isRemade()) {
      sql.update("DELETE FROM " + target.markers() + " WHERE table_name = ?", target.table());
    }
    sql.update(OWN.formatted(target.owners()), target.table(), owner, target.name());
  }

  /**
   * Records the target's present id, so that a table that was restored or rebuilt with its rows
   * counts as the same table from now on.
   */
  void noteTarget() throws SQLException {
    sql.update(
        "UPDATE "
            + target.owners()
            + " SET relation_id = CAST(to_regclass(?) AS oid)"
            + OTHER_RELATION,
        target.name(),
        target.table(),
        target.name());
  }

  /**
   * Whether the table was dropped and made anew, so that its markers and cursor tell of rows that
   * are gone.
   */
  private boolean isRemade() throws SQLException {
    return format() == 2
        && sql.count(
                "SELECT count(*) FROM " + target.owners() + OTHER_RELATION,
                target.table(),
                target.name())
            > 0
        && sql.isEmpty(target.name());
  }

  private Optional<String> ofFormat2(String query) throws SQLException {
    return format() < 2 || isRemade()
        ? Optional.empty()
        : sql.list(query, row -> row.getString(1), target.table()).stream().findFirst();
  }

  private int format() throws SQLException {
    return new SinkMetadataSchema(sql, target).format();
  }

  private boolean exist() throws SQLException {
    return format() > 0;
  }
}
