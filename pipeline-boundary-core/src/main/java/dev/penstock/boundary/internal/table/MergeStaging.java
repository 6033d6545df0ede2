package dev.penstock.boundary.internal.table;

import dev.penstock.boundary.internal.table.Target.Column;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.sink.SinkException;
import dev.penstock.runtime.internal.text.SafeText;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a merge stages beside its rows: the keys to delete, and which columns it sets. */
final class MergeStaging {
  private final Sql sql;
  private final Target target;
  private final String version;
  private final Books books;
  private final ColumnWatch watch;
  private final List<Column> columns;
  private final List<Column> keys;
  private final List<Column> versionColumn;

  MergeStaging(Sql sql, Target target, String version) throws SQLException, SinkException {
    this.sql = sql;
    this.target = target;
    this.version = version;
    books = new Books(sql, target);
    watch = new ColumnWatch(sql, target, version);
    columns = writable(sql, target);
    keys = target.named(columns, target.spec().keys());
    versionColumn = target.named(columns, target.spec().versionColumn().stream().toList());
  }

  /** Empty unless the output is a merge with a version column. */
  static Optional<Tombstones> tombstones(Sql sql, Target target)
      throws SQLException, SinkException {
    Optional<String> version = target.spec().versionColumn();
    if (version.isEmpty()) {
      return Optional.empty();
    }
    List<Column> columns = writable(sql, target);
    return Optional.of(
        new Tombstones(
            sql,
            target,
            target.named(columns, target.spec().keys()),
            target.column(columns, version.get())));
  }

  /**
   * Call it once the staging table exists.
   *
   * @param createTable see {@link Replication#createTable}
   */
  void create(String createTable) throws SQLException, SinkException {
    sql.execute(
        "%s IF NOT EXISTS %s AS SELECT %s FROM %s WITH NO DATA"
            .formatted(
                createTable,
                target.deletions(version),
                Column.join(keysAndVersion(), "%s", ", "),
                target.name()));
    new Privileges(sql, target).openForStaging(target.deletions(version));
    // Sealing updates the staged rows, which a publication of all tables refuses without this.
    sql.execute("ALTER TABLE " + target.staging(version) + " REPLICA IDENTITY FULL");
    if (target.spec().columns().isPresent()) {
      stageOnly(Column.names(declared()));
    } else {
      watch.start(changeable(columns));
    }
  }

  void nameColumns(List<String> names) throws SQLException, SinkException {
    for (Column column : Stream.concat(declared().stream(), versionColumn.stream()).toList()) {
      if (!keys.contains(column) && !names.contains(column.name())) {
        throw new SinkException(
            FailureClass.CONFIG_OR_BUG,
            "the definition has the merge set '%s', and the job leaves that out. Name it in StagedTable.of"
                .formatted(column.name()));
      }
    }
    if (target.spec().columns().isPresent()) {
      return;
    }
    Optional<StagedColumns> earlier = books.columns(version);
    if (earlier.isEmpty()) {
      stageOnly(names);
    } else if (!Set.copyOf(earlier.get().merged()).equals(Set.copyOf(names))) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG,
          "the job has staged the columns %s, and now %s, but a merge sets the same ones in every row. Stage the same each time, or list those that it is to set under 'columns' in the definition"
              .formatted(earlier.get().merged(), names));
    }
  }

  /** Call it once the staging table has its sealed name. */
  void seal() throws SQLException, SinkException {
    sql.execute(
        "ALTER TABLE %s RENAME TO %s"
            .formatted(target.deletions(version), Sql.quote(target.sealedDeletionsName(version))));
    new Privileges(sql, target).closeSealed(target.sealedDeletions(version));
    sql.execute("ANALYZE " + target.sealed(version) + ", " + target.sealedDeletions(version));
    if (target.spec().columns().isEmpty()) {
      books.noteColumns(
          version,
          watch.finish(
              changeable(sealedColumns()), books.columns(version).map(StagedColumns::merged)));
    }
    requireOneChangePerKey();
    sealed().fillUnstagedColumns();
  }

  Merge sealed() throws SQLException, SinkException {
    List<Column> sealed = sealedColumns();
    Optional<StagedColumns> noted = books.columns(version);
    StagedColumns staged = noted.isPresent() ? noted.get() : watch.guess(changeable(sealed));
    List<Column> merged =
        changeable(sealed).stream()
            .filter(column -> staged.merged().contains(column.name()))
            .toList();
    String deletions = target.sealedDeletions(version);
    Optional<Tombstones> tombstones = tombstones(sql, target);
    return new Merge(
        sql,
        new Merge.Tables(
            target.name(),
            target.sealed(version),
            sql.exists(deletions) && sql.rows(deletions, "TRUE") > 0
                ? Optional.of(deletions)
                : Optional.empty(),
            tombstones,
            tombstones.isPresent() && tombstones.get().exist()),
        new Merge.Columns(
            sealed,
            keys,
            versionColumn.stream().findFirst(),
            merged,
            merged.stream().filter(column -> staged.omitted().contains(column.name())).toList()));
  }

  /** A column that is left out may be null here, since an existing row already has its value. */
  private void stageOnly(List<String> names) throws SQLException {
    books.noteColumns(version, new StagedColumns(names, List.of()));
    List<Column> relaxed =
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
              + Column.join(relaxed, " ALTER %s DROP NOT NULL", ","));
    }
  }

  private void requireOneChangePerKey() throws SQLException, SinkException {
    String rows = target.sealed(version);
    String deletions = target.sealedDeletions(version);
    String key = Column.join(keys, "%s", ", ");
    refuse(
        sql.count(
            "SELECT count(*) - count(DISTINCT (%s)) FILTER (WHERE num_nulls(%1$s) = 0) FROM %s"
                .formatted(key, rows)),
        "the key %s is null, or repeats another's, in %s. Stage one row for each key",
        keys);
    refuse(
        sql.rows(deletions, "num_nulls(" + Column.join(keysAndVersion(), "%s", ", ") + ") > 0"),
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

  private static void refuse(long rows, String cause, List<Column> columns) throws SinkException {
    if (rows > 0) {
      throw new SinkException(
          FailureClass.BAD_DATA,
          String.format(cause, Column.names(columns), SafeText.count(rows, "row")));
    }
  }

  /** The sealed table's columns, as the target describes them where it still has them. */
  private List<Column> sealedColumns() throws SQLException {
    return Target.columns(sql, target.sealed(version)).stream()
        .map(
            own ->
                columns.stream()
                    .filter(column -> column.name().equals(own.name()))
                    .findFirst()
                    .orElse(own))
        .toList();
  }

  /** A row keeps its key and the numbers that the database gave it. */
  private List<Column> changeable(List<Column> among) {
    return among.stream()
        .filter(
            column ->
                !keys.contains(column)
                    && (column.identity().isEmpty() || versionColumn.contains(column)))
        .toList();
  }

  private static List<Column> writable(Sql sql, Target target) throws SQLException, SinkException {
    return target.requireColumns(sql).stream().filter(column -> !column.computed()).toList();
  }

  private List<Column> declared() throws SinkException {
    return target.named(columns, target.spec().columns().orElse(List.of()));
  }

  private List<Column> keysAndVersion() {
    return Stream.concat(keys.stream(), versionColumn.stream()).toList();
  }
}
