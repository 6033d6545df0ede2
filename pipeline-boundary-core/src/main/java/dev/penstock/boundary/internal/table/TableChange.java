package dev.penstock.boundary.internal.table;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.model.asset.AssetSlot;
import dev.penstock.runtime.internal.sink.SinkException;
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
    Target target,
    String sealed,
    Optional<Deletion> deletion,
    List<String> writes,
    Optional<Merge> merge) {

  /** The conditions under which a row {@code t} of the table is deleted, and is not. */
  record Deletion(String goes, String stays) {}

  static TableChange of(Sql sql, Target target, String version, Collection<AssetSlot> slots)
      throws SQLException, SinkException {
    String sealed = target.sealed(version);
    List<Target.Column> columns = Target.columns(sql, sealed);
    if (columns.isEmpty()) {
      throw new SinkException(FailureClass.CONFIG_OR_BUG, "its sealed table has been dropped");
    }
    if (new CrashSentinel(sql, target, version).sawCrash()) {
      throw new SinkException(FailureClass.BAD_DATA, CrashSentinel.EMPTIED + ". Launch it again");
    }
    Inserts inserts = Inserts.of(sql, target, sealed);
    return switch (target.spec().mode()) {
      case APPEND ->
          new TableChange(
              target, sealed, Optional.empty(), inserts.where("TRUE"), Optional.empty());
      case MERGE -> {
        Merge merge = new MergeStaging(sql, target, version).sealed();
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
            Optional.of(new Deletion(filter, filter + " IS NOT TRUE")),
            inserts.where(filter),
            Optional.empty());
      }
    };
  }

  /** Whether a staged row {@code s} that meets a condition gives the table its value of a key. */
  boolean writesAny(Sql sql, ForeignKey.Side key, String condition) throws SQLException {
    String written = merge.map(it -> it.sets(key)).orElse("TRUE");
    return Target.Column.names(Target.columns(sql, sealed)).containsAll(key.columns())
        && sql.rows(sealed + " s", condition + " AND " + written) > 0;
  }

  /** Not TRUNCATE, which shows an empty table to readers with an older snapshot. */
  Optional<String> delete() {
    return deletion.map(rows -> "DELETE FROM " + target.name() + " t WHERE " + rows.goes());
  }
}
