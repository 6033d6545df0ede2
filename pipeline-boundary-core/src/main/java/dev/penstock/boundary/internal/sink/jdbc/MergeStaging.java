package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.boundary.internal.sink.jdbc.TargetTable.TableColumn;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.SinkMessages;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a merge stages beside its rows: the keys to delete, and which columns it sets. */
final class MergeStaging {
  private final SinkTransaction sql;
  private final TargetTable target;
  private final String version;
  private final SinkMetadataTables metadata;
  private final StagedColumnDetector watch;
  private final List<TableColumn> columns;
  private final List<TableColumn> keys;
  private final List<TableColumn> versionColumn;

  MergeStaging(SinkTransaction sql, TargetTable target, String version)
      throws SQLException, SinkException {
    this.sql = sql;
    this.target = target;
    this.version = version;
    metadata = new SinkMetadataTables(sql, target);
    watch = new StagedColumnDetector(sql, target, version);
    columns = writable(sql, target);
    keys = target.named(columns, target.destination().keys());
    versionColumn = target.named(columns, target.destination().versionColumn().stream().toList());
  }

  /** Empty unless the output is a merge with a version column. */
  static Optional<TombstoneTable> tombstones(SinkTransaction sql, TargetTable target)
      throws SQLException, SinkException {
    Optional<String> version = target.destination().versionColumn();
    if (version.isEmpty()) {
      return Optional.empty();
    }
    List<TableColumn> columns = writable(sql, target);
    return Optional.of(
        new TombstoneTable(
            sql,
            target,
            target.named(columns, target.destination().keys()),
            target.column(columns, version.get())));
  }

  /**
   * Makes the table of deletions, and prepares to learn the staged columns. Call it once the
   * staging table exists.
   *
   * @param createTable see {@link LogicalReplication#createTable}
   */
  void create(String createTable) throws SQLException, SinkException {
    sql.execute(
        "%s IF NOT EXISTS %s AS SELECT %s FROM %s WITH NO DATA"
            .formatted(
                createTable,
                target.deletions(version),
                TableColumn.join(keysAndVersion(), "%s", ", "),
                target.name()));
    new TablePrivileges(sql, target).openForStaging(target.deletions(version));
    // Sealing updates the staged rows, which a publication of all tables refuses without this.
    sql.execute("ALTER TABLE " + target.staging(version) + " REPLICA IDENTITY FULL");
    if (target.destination().columns().isPresent()) {
      stageOnly(TableColumn.names(declared()));
    } else {
      watch.start(changeable(columns));
    }
  }

  void nameColumns(List<String> names) throws SQLException, SinkException {
    for (TableColumn column : Stream.concat(declared().stream(), versionColumn.stream()).toList()) {
      if (!keys.contains(column) && !names.contains(column.name())) {
        throw new SinkException(
            FailureClass.CONFIG_OR_BUG,
            "the definition has the merge set '%s', and the job leaves that out. Name it in StagedTable.of"
                .formatted(column.name()));
      }
    }
    if (target.destination().columns().isPresent()) {
      return;
    }
    Optional<StagedColumns> earlier = metadata.columns(version);
    if (earlier.isEmpty()) {
      stageOnly(names);
    } else if (!Set.copyOf(earlier.get().merged()).equals(Set.copyOf(names))) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG,
          "the job has staged the columns %s, and now %s, but a merge sets the same ones in every row. Stage the same each time, or list those that it is to set under 'columns' in the definition"
              .formatted(earlier.get().merged(), names));
    }
  }

  /**
   * Seals the deletions, and checks the keys. Call it once the staging table has its sealed name.
   */
  void seal() throws SQLException, SinkException {
    sql.execute(
        "ALTER TABLE %s RENAME TO %s"
            .formatted(
                target.deletions(version),
                SinkTransaction.quote(target.sealedDeletionsName(version))));
    new TablePrivileges(sql, target).closeSealed(target.sealedDeletions(version));
    sql.execute("ANALYZE " + target.sealed(version) + ", " + target.sealedDeletions(version));
    if (target.destination().columns().isEmpty()) {
      metadata.noteColumns(
          version,
          watch.finish(
              changeable(sealedColumns()), metadata.columns(version).map(StagedColumns::merged)));
    }
    requireOneChangePerKey();
    sealed().fillUnstagedColumns();
  }

  MergeStatements sealed() throws SQLException, SinkException {
    List<TableColumn> sealed = sealedColumns();
    Optional<StagedColumns> noted = metadata.columns(version);
    StagedColumns staged = noted.isPresent() ? noted.get() : watch.guess(changeable(sealed));
    List<TableColumn> merged =
        changeable(sealed).stream()
            .filter(column -> staged.merged().contains(column.name()))
            .toList();
    String deletions = target.sealedDeletions(version);
    Optional<TombstoneTable> tombstones = tombstones(sql, target);
    return new MergeStatements(
        sql,
        new MergeStatements.MergeTables(
            target.name(),
            target.sealed(version),
            sql.exists(deletions) && sql.rows(deletions, "TRUE") > 0
                ? Optional.of(deletions)
                : Optional.empty(),
            tombstones,
            tombstones.isPresent() && tombstones.get().exist()),
        new MergeStatements.ColumnRoles(
            sealed,
            keys,
            versionColumn.stream().findFirst(),
            merged,
            merged.stream().filter(column -> staged.omitted().contains(column.name())).toList()));
  }

  /**
   * Records the staged columns, and lets the others be null in the staging table, since an existing
   * row already has values for them.
   */
  private void stageOnly(List<String> names) throws SQLException {
    metadata.noteColumns(version, new StagedColumns(names, List.of()));
    List<TableColumn> relaxed =
        changeable(columns).stream()
            .filter(
                column ->
                    column.notNull()
                        && column.defaultValue().isEmpty()
                        && !names.contains(column.name()))
            .toList();
    if (!relaxed.isEmpty()) {
      sql.execute(
          "ALTER TABLE "
              + target.staging(version)
              + TableColumn.join(relaxed, " ALTER %s DROP NOT NULL", ","));
    }
  }

  private void requireOneChangePerKey() throws SQLException, SinkException {
    String rows = target.sealed(version);
    String deletions = target.sealedDeletions(version);
    String key = TableColumn.join(keys, "%s", ", ");
    refuse(
        sql.count(
            "SELECT count(*) - count(DISTINCT (%s)) FILTER (WHERE num_nulls(%1$s) = 0) FROM %s"
                .formatted(key, rows)),
        "the key %s is null, or repeats another's, in %s. Stage one row for each key",
        keys);
    refuse(
        sql.rows(
            deletions, "num_nulls(" + TableColumn.join(keysAndVersion(), "%s", ", ") + ") > 0"),
        "its deletions have a null in %s, in %s. Give each a value",
        keysAndVersion());
    if (versionColumn.isEmpty()) {
      refuse(
          sql.rows(rows, "(%s) IN (SELECT %1$s FROM %s)".formatted(key, deletions)),
          "the key %s is both staged and deleted in %s. Stage only the last change of each key, or set version_column",
          keys);
    } else {
      refuse(
          sql.rows(rows, versionColumn.get(0).quoted() + " IS NULL"),
          "the version_column %s is null in %s. Give each row its version",
          versionColumn);
    }
  }

  private static void refuse(long rows, String cause, List<TableColumn> columns)
      throws SinkException {
    if (rows > 0) {
      throw new SinkException(
          FailureClass.BAD_DATA,
          String.format(cause, TableColumn.names(columns), SinkMessages.count(rows, "row")));
    }
  }

  /** The sealed table's columns, as the target describes them where it still has them. */
  private List<TableColumn> sealedColumns() throws SQLException {
    return TargetTable.columns(sql, target.sealed(version)).stream()
        .map(
            own ->
                columns.stream()
                    .filter(column -> column.name().equals(own.name()))
                    .findFirst()
                    .orElse(own))
        .toList();
  }

  /**
   * The columns that a merge may change. An existing row keeps its key and the numbers that the
   * database gave it.
   */
  private List<TableColumn> changeable(List<TableColumn> among) {
    return among.stream()
        .filter(
            column ->
                !keys.contains(column)
                    && (column.identity().isEmpty() || versionColumn.contains(column)))
        .toList();
  }

  private static List<TableColumn> writable(SinkTransaction sql, TargetTable target)
      throws SQLException, SinkException {
    return target.requireColumns(sql).stream().filter(column -> !column.computed()).toList();
  }

  private List<TableColumn> declared() throws SinkException {
    return target.named(columns, target.destination().columns().orElse(List.of()));
  }

  private List<TableColumn> keysAndVersion() {
    return Stream.concat(keys.stream(), versionColumn.stream()).toList();
  }
}
