package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.SinkException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * What a publication does to one table, as statements that {@link OrderedChanges} runs.
 *
 * @param writes the updates and inserts, in their order
 */
record TableChange(
    TargetTable target,
    String sealed,
    Optional<DeleteCondition> deletion,
    List<String> writes,
    Optional<MergeStatements> merge) {

  /** The conditions under which a row {@code t} of the table is deleted, and is not. */
  record DeleteCondition(String goes, String stays) {}

  static TableChange of(
      SinkTransaction sql, TargetTable target, String version, Collection<AssetSlot> slots)
      throws SQLException, SinkException {
    String sealed = target.sealed(version);
    List<TargetTable.TableColumn> columns = TargetTable.columns(sql, sealed);
    if (columns.isEmpty()) {
      throw new SinkException(FailureClass.CONFIG_OR_BUG, "its sealed table has been dropped");
    }
    if (new CrashSentinel(sql, target, version).sawCrash()) {
      throw new SinkException(FailureClass.BAD_DATA, CrashSentinel.EMPTIED + ". Launch it again");
    }
    InsertStatements inserts = InsertStatements.of(sql, target, sealed);
    return switch (target.destination().mode()) {
      case APPEND ->
          new TableChange(
              target, sealed, Optional.empty(), inserts.where("TRUE"), Optional.empty());
      case MERGE -> {
        MergeStatements merge = new MergeStaging(sql, target, version).sealed();
        yield new TableChange(
            target, sealed, merge.deletion(), merge.writes(inserts), Optional.of(merge));
      }
      case REPLACE -> {
        // All partitions go at once, since a row may move between them or refer to another's.
        List<String> filters = new ArrayList<>();
        for (AssetSlot slot : slots) {
          filters.add(PartitionFilter.of(target, columns, slot));
        }
        String filter = "(" + String.join(" OR ", filters) + ")";
        yield new TableChange(
            target,
            sealed,
            Optional.of(new DeleteCondition(filter, filter + " IS NOT TRUE")),
            inserts.where(filter),
            Optional.empty());
      }
    };
  }

  /** Whether a staged row {@code s} that meets a condition gives the table its value of a key. */
  boolean writesAny(SinkTransaction sql, ForeignKey.KeySide key, String condition)
      throws SQLException {
    String written = merge.map(it -> it.sets(key)).orElse("TRUE");
    return TargetTable.TableColumn.names(TargetTable.columns(sql, sealed))
            .containsAll(key.columns())
        && sql.rows(sealed + " s", condition + " AND " + written) > 0;
  }

  /**
   * The statement that deletes rows. It is not TRUNCATE, which shows an empty table to readers with
   * an older snapshot.
   */
  Optional<String> delete() {
    return deletion.map(rows -> "DELETE FROM " + target.name() + " t WHERE " + rows.goes());
  }
}
