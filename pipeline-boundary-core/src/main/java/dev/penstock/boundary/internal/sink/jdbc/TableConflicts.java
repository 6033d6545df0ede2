package dev.penstock.boundary.internal.sink.jdbc;

import static java.util.stream.Collectors.joining;

import dev.penstock.boundary.internal.sink.jdbc.TargetTable.TableColumn;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.spi.sink.IncrementConflicts;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.UniqueKey;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Compares a sealed increment with the target's rows. It uses the aliases of {@link
 * MergeStatements}.
 */
final class TableConflicts {
  // Text is compared, since some types have no equality and some collations ignore a change.
  private static final String DIFFERS =
      "CAST(t.%1$s AS text) COLLATE \"C\" IS DISTINCT FROM CAST(s.%1$s AS text) COLLATE \"C\"";
  private static final Set<String> WITHOUT_EQUALITY =
      Set.of("json", "json[]", "xml", "point", "line", "lseg", "box", "path", "polygon", "circle");

  private final SinkTransaction sql;
  private final TargetTable target;
  private final String sealed;
  private final Optional<MergeStatements> merging;

  TableConflicts(SinkTransaction sql, TargetTable target, String version)
      throws SQLException, SinkException {
    this.sql = sql;
    this.target = target;
    sealed = target.sealed(version);
    merging =
        target.destination().mode() == WriteMode.MERGE
            ? Optional.of(new MergeStaging(sql, target, version).sealed())
            : Optional.empty();
  }

  List<CheckResult> find(List<UniqueKey> keys, boolean outOfOrder) throws SQLException {
    sql.fixSpelling();
    List<CheckResult> found = new ArrayList<>();
    if (merging.isPresent()) {
      wiped(merging.get()).ifPresent(found::add);
      long overwritten = outOfOrder ? changed(merging.get()) : 0;
      if (overwritten > 0) {
        found.add(IncrementConflicts.outOfOrder(overwritten));
      }
    }
    for (UniqueKey key : keys) {
      long rows = repeats(key);
      if (rows > 0) {
        found.add(IncrementConflicts.repeatedKey(key, rows));
      }
    }
    return found;
  }

  private Optional<CheckResult> wiped(MergeStatements merge) throws SQLException {
    List<TableColumn> omitted = merge.columns().omitted();
    long rows = updated(merge, omitted.stream().map(TableConflicts::isWiped).toList());
    if (rows == 0) {
      return Optional.empty();
    }
    List<String> names = new ArrayList<>();
    for (TableColumn column : omitted) {
      if (updated(merge, List.of(isWiped(column))) > 0) {
        names.add(column.name());
      }
    }
    return Optional.of(IncrementConflicts.wipedColumns(names, rows));
  }

  private static String isWiped(TableColumn column) {
    return DIFFERS.formatted(column.quoted())
        + (column.defaultValue().isPresent() ? "" : " AND s." + column.quoted() + " IS NULL");
  }

  /**
   * Counts the existing rows that the merge would change or delete. Rows that have a version are
   * left out, since their version decides.
   */
  private long changed(MergeStatements merge) throws SQLException {
    String unversioned =
        merge.columns().version().map(column -> "t." + column.quoted() + " IS NULL").orElse("TRUE");
    long deleted =
        merge.tables().deletions().isEmpty()
            ? 0
            : sql.rows(target.name() + " t", unversioned + " AND NOT " + merge.survives());
    return deleted
        + updated(
            merge,
            merge.columns().merged().stream()
                .filter(column -> !merge.columns().version().equals(Optional.of(column)))
                .map(
                    column ->
                        "(" + unversioned + " AND " + DIFFERS.formatted(column.quoted()) + ")")
                .toList());
  }

  /** Counts the existing rows that are to be updated and that meet any of the conditions. */
  private long updated(MergeStatements merge, List<String> conditions) throws SQLException {
    return conditions.isEmpty()
        ? 0
        : sql.rows(
            target.name() + " t, " + sealed + " s",
            "%s AND %s AND (%s)"
                .formatted(merge.updates(), merge.survives(), String.join(" OR ", conditions)));
  }

  /**
   * Counts the staged rows that would repeat a key of the table. The contract finds repeats among
   * the staged rows, and a column that they lack.
   */
  private long repeats(UniqueKey unique) throws SQLException {
    List<TableColumn> columns = TargetTable.columns(sql, sealed);
    List<TableColumn> key =
        unique.columns().stream().flatMap(name -> find(columns, name).stream()).distinct().toList();
    if (key.size() < Set.copyOf(unique.columns()).size()) {
      return 0;
    }
    String arriving =
        "(" + merging.map(merge -> arriving(merge, key)).orElse("TABLE " + sealed) + ") n";
    String stays =
        merging
            .map(
                merge ->
                    "%s AND NOT EXISTS (SELECT FROM %s s WHERE %s)"
                        .formatted(merge.survives(), sealed, merge.updates()))
            .orElse("TRUE");
    String repeated = "%s AND EXISTS (SELECT FROM %s t WHERE %s AND %s)";
    long whole =
        sql.rows(arriving, repeated.formatted("TRUE", target.name(), equal(key, "%s = %s"), stays));
    if (key.size() == 1) {
      return whole;
    }
    // As in a contract, a key that is only partly null can repeat. Arrays take nulls as equal, and
    // unlike IS NOT DISTINCT FROM they can be joined by hashing.
    String partlyNull =
        "num_nulls(%s) BETWEEN 1 AND %s"
            .formatted(TableColumn.join(key, "n.%s", ", "), key.size() - 1);
    return sql.rows(arriving, partlyNull) == 0
        ? whole
        : whole
            + sql.rows(
                arriving,
                repeated.formatted(
                    partlyNull, target.name(), equal(key, "ARRAY[%s] = ARRAY[%s]"), stays));
  }

  /** The key's values in the rows that a merge adds, or in which it changes that key. */
  private String arriving(MergeStatements merge, List<TableColumn> key) {
    String isNew = "t." + merge.columns().keys().get(0).quoted() + " IS NULL";
    List<String> merged = TableColumn.names(merge.columns().merged());
    String values =
        key.stream()
            .map(
                column ->
                    merged.contains(column.name())
                        ? "s." + column.quoted()
                        : "CASE WHEN %s THEN s.%2$s ELSE t.%2$s END AS %2$s"
                            .formatted(isNew, column.quoted()))
            .collect(joining(", "));
    String changes =
        Stream.concat(
                Stream.of(isNew),
                key.stream()
                    .filter(column -> merged.contains(column.name()))
                    .map(column -> DIFFERS.formatted(column.quoted())))
            .collect(joining(" OR "));
    return "SELECT %s FROM %s s LEFT JOIN %s t ON %s AND %s WHERE %s AND %s AND (%s)"
        .formatted(
            values,
            sealed,
            target.name(),
            merge.sameKey("t", "s"),
            merge.survives(),
            merge.isLive(),
            merge.isAtLeast("s", "t"),
            changes);
  }

  private static String equal(List<TableColumn> key, String form) {
    return key.stream()
        .map(column -> String.format(form, value("t", column), value("n", column)))
        .collect(joining(" AND "));
  }

  private static String value(String row, TableColumn column) {
    String value = row + "." + column.quoted();
    return WITHOUT_EQUALITY.contains(column.type()) ? "CAST(" + value + " AS text)" : value;
  }

  /** Finds a column by the contract's name for it, which may be in another letter case. */
  private static Optional<TableColumn> find(List<TableColumn> columns, String name) {
    return Stream.concat(
            columns.stream().filter(column -> column.name().equals(name)),
            columns.stream().filter(column -> column.name().strip().equalsIgnoreCase(name.strip())))
        .findFirst();
  }
}
