package dev.penstock.boundary.internal.sink.jdbc;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Changes a run's tables in the order that their foreign keys ask for: deletions with the children
 * first, then updates and inserts with the parents first. No key's action may change a row that the
 * run does not itself replace or delete, since no gate has seen that change.
 */
final class OrderedChanges {
  // In tgtype, 8 stands for DELETE and 2 for BEFORE. A view's own rule has the ev_type 1.
  private static final String REACTIONS =
      """
      SELECT count(*) FROM (SELECT to_regclass(?) UNION SELECT relid FROM pg_partition_tree(to_regclass(?))) tree (relid)
      WHERE EXISTS (SELECT FROM pg_rewrite WHERE ev_class = relid AND ev_type <> '1')
        OR EXISTS (
          SELECT FROM pg_trigger
          WHERE tgrelid = relid AND NOT tgisinternal AND tgenabled <> 'D' AND tgtype & 10 = 8)
      """;

  private final SinkTransaction sql;
  private final Map<TargetTable, TableChange> changes = new LinkedHashMap<>();
  private final List<ForeignKey> keys;

  OrderedChanges(SinkTransaction sql, List<TableChange> changes) throws SQLException {
    this.sql = sql;
    changes.forEach(change -> this.changes.put(change.target(), change));
    keys = ForeignKey.referringTo(sql, List.copyOf(this.changes.keySet()));
  }

  /** Runs in the caller's transaction, which must be rolled back if it fails. */
  void apply() throws SQLException, SinkException {
    sql.execute("SET CONSTRAINTS ALL DEFERRED");
    List<List<TargetTable>> parentsFirst = groups();
    List<List<TargetTable>> childrenFirst = new ArrayList<>(parentsFirst);
    Collections.reverse(childrenFirst);
    List<List<TargetTable>> postponed = new ArrayList<>();
    Set<List<TargetTable>> swapped = new HashSet<>();
    for (List<TargetTable> group : childrenFirst) {
      if (mustDeleteLast(group)) {
        postponed.add(group);
      } else if (isSwapped(group)) {
        swapped.add(group);
      } else {
        delete(group);
      }
    }
    for (List<TargetTable> group : parentsFirst) {
      write(group, swapped.contains(group));
    }
    for (List<TargetTable> group : postponed) {
      delete(group);
    }
  }

  /**
   * Orders the tables into groups of one, with parents first. The tables that are in or behind a
   * cycle form the last group.
   */
  private List<List<TargetTable>> groups() {
    List<TargetTable> left = new ArrayList<>(changes.keySet());
    List<List<TargetTable>> groups = new ArrayList<>();
    while (!left.isEmpty()) {
      List<TargetTable> next =
          left.stream()
              .filter(table -> !hasParentAmong(left, table))
              .findFirst()
              .map(List::of)
              .orElse(List.copyOf(left));
      groups.add(next);
      left.removeAll(next);
    }
    return groups;
  }

  private boolean hasParentAmong(List<TargetTable> tables, TargetTable child) {
    return keysTo(tables).stream()
        .anyMatch(key -> key.isFrom(List.of(child)) && !key.parentOutput().equals(child));
  }

  /**
   * Whether a merge deletes a row that other tables of the run refer to until they have been
   * updated.
   */
  private boolean mustDeleteLast(List<TargetTable> group) throws SQLException {
    boolean referred = false;
    if (group.stream().allMatch(table -> change(table).merge().isPresent())) {
      for (ForeignKey key : keysTo(group)) {
        referred = referred || (key.childOutput().isPresent() && losesParent(key, group));
      }
    }
    for (TargetTable table : group) {
      referred = referred && !change(table).merge().orElseThrow().restagesDeletedRow();
    }
    return referred;
  }

  /**
   * Whether a replaced table's rows are deleted and inserted by one statement. A plain key is
   * checked at its end, so rows that stay elsewhere may refer to a key that comes back. A trigger
   * after the deletion would meet the new rows, and PostgreSQL applies no rule in such a statement.
   */
  private boolean isSwapped(List<TargetTable> group) throws SQLException {
    return group.size() == 1
        && group.get(0).destination().mode() == WriteMode.REPLACE
        && keys.stream()
            .noneMatch(
                key ->
                    key.isFrom(group)
                        && (!group.contains(key.parentOutput())
                            || ForeignKey.changesChildren(key.onDelete())))
        && keysTo(group).stream()
            .anyMatch(
                key ->
                    key.onDelete().equals(ForeignKey.NO_ACTION)
                        && key.childOutput().filter(TargetTable::isReplacedWhole).isEmpty())
        && sql.count(REACTIONS, group.get(0).name(), group.get(0).name()) == 0;
  }

  private void delete(List<TargetTable> group) throws SQLException, SinkException {
    requireNoSpreadingDelete(group);
    together(group.stream().flatMap(table -> change(table).delete().stream()).toList());
  }

  private void write(List<TargetTable> group, boolean swapped) throws SQLException, SinkException {
    requireNoSpreadingUpdate(group);
    List<ForeignKey> cascading =
        keysTo(group).stream()
            .filter(key -> key.isFrom(group) && ForeignKey.changesChildren(key.onUpdate()))
            .toList();
    new UpdateCascades(sql, cascading, this::change).requireNoneReachStagedRows();
    List<String> statements = new ArrayList<>();

    if (swapped) {
      requireNoSpreadingDelete(group);
      statements.add(change(group.get(0)).delete().orElseThrow());
    }
    group.forEach(table -> statements.addAll(change(table).writes()));
    if (swapped || keysTo(group).stream().anyMatch(key -> key.isFrom(group))) {
      together(statements);
    } else {
      for (String statement : statements) {
        sql.execute(statement);
      }
    }
  }

  private void requireNoSpreadingDelete(List<TargetTable> group)
      throws SQLException, SinkException {
    for (TargetTable table : group) {
      if (change(table).deletion().isPresent()) {
        ForeignKey.requireNoCascadeBehindView(sql, table);
      }
    }
    for (ForeignKey key : keysTo(group)) {
      Optional<TableChange.DeleteCondition> deletion = change(key.parentOutput()).deletion();
      if (ForeignKey.changesChildren(key.onDelete()) && deletion.isPresent()) {
        requireUnlinked(
            key, "DELETE " + key.onDelete(), staying(key, group), deletion.get().goes());
      }
    }
  }

  private void requireNoSpreadingUpdate(List<TargetTable> group)
      throws SQLException, SinkException {
    for (ForeignKey key : keysTo(group)) {
      Optional<String> changed =
          change(key.parentOutput()).merge().flatMap(merge -> merge.changes(key.parent()));
      if (changed.isPresent() && updateEscapes(key, new HashSet<>())) {
        requireUnlinked(key, "UPDATE " + key.onUpdate(), "TRUE", changed.get());
      }
    }
  }

  /** Whether a changed key can do more than be copied into the run's own tables. */
  private boolean updateEscapes(ForeignKey key, Set<ForeignKey> seen) {
    if (!ForeignKey.changesChildren(key.onUpdate()) || !seen.add(key)) {
      return false;
    }
    return !key.onUpdate().equals("CASCADE")
        || key.childOutput().isEmpty()
        || keysTo(List.of(key.childOutput().get())).stream()
            .filter(next -> !Collections.disjoint(next.parent().columns(), key.child().columns()))
            .anyMatch(next -> updateEscapes(next, seen));
  }

  private void requireUnlinked(ForeignKey key, String action, String children, String parents)
      throws SQLException, SinkException {
    // The lock keeps others from adding a child between this look and the change.
    long locked =
        sql.count(
            "SELECT count(*) FROM (SELECT FROM %s t WHERE %s%s) affected"
                .formatted(
                    key.parent().table(),
                    parents,
                    key.parentOutput().destination().mode() == WriteMode.MERGE
                        ? " FOR UPDATE"
                        : ""));
    if (locked > 0 && (!key.isReadable() || key.links(sql, children, parents))) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG,
          "the foreign key %s is ON %s, and %s change rows of %s that this run does not delete. %s"
              .formatted(
                  key.name(),
                  action,
                  key.isReadable() ? "would" : "could",
                  key.child().table(),
                  key.isReadable()
                      ? "Delete those rows first or in the same run, or make the key NO ACTION"
                      : "Let this role read all of that table, or make the key NO ACTION"));
    }
  }

  private boolean losesParent(ForeignKey key, List<TargetTable> group) throws SQLException {
    Optional<TableChange.DeleteCondition> deletion = change(key.parentOutput()).deletion();
    return deletion.isPresent() && key.links(sql, staying(key, group), deletion.get().goes());
  }

  /**
   * The condition for the referring rows that stay. The deletions of earlier groups have already
   * been made.
   */
  private String staying(ForeignKey key, List<TargetTable> group) {
    return key.childOutput()
        .filter(group::contains)
        .flatMap(child -> change(child).deletion())
        .map(TableChange.DeleteCondition::stays)
        .orElse("TRUE");
  }

  /**
   * Runs statements as one, at whose end the keys are checked. PostgreSQL carries out the main part
   * first, and then the others from the last to the first.
   */
  private void together(List<String> statements) throws SQLException {
    StringJoiner parts = new StringJoiner(", ", "WITH ", " ").setEmptyValue("");
    for (int i = statements.size() - 1; i > 0; i--) {
      parts.add("part_" + i + " AS (" + statements.get(i) + ")");
    }
    if (!statements.isEmpty()) {
      sql.execute(parts + statements.get(0));
    }
  }

  private List<ForeignKey> keysTo(List<TargetTable> parents) {
    return keys.stream().filter(key -> parents.contains(key.parentOutput())).toList();
  }

  private TableChange change(TargetTable table) {
    return requireNonNull(changes.get(table));
  }
}
