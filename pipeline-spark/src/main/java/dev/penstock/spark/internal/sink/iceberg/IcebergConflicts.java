package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.spi.sink.IncrementConflicts;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.UniqueKey;
import dev.penstock.spark.internal.sink.iceberg.merge.IcebergFileRows;
import dev.penstock.spark.internal.sink.iceberg.merge.KeyClashes;
import dev.penstock.spark.internal.sink.iceberg.merge.MergeColumns;
import dev.penstock.spark.internal.sink.iceberg.merge.MergePlan;
import dev.penstock.spark.internal.sink.iceberg.merge.WipedColumns;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergFailures;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;

/** Compares a sealed increment with the rows that main has now. It writes nothing. */
final class IcebergConflicts {
  private final IcebergTarget target;
  private final Table table;
  private final SealedIncrement increment;
  private final List<CheckResult> checks = new ArrayList<>();

  private IcebergConflicts(IcebergTarget target, long sealed) throws IOException {
    this.target = target;
    table = target.at(target.current());
    increment = SealedIncrement.read(target, table, sealed);
  }

  static List<CheckResult> find(
      IcebergTarget target, Sink.Sealed sealed, List<UniqueKey> keys, boolean outOfOrder)
      throws IOException {
    if (!BranchSealer.isIntact(target, sealed)) {
      if (target
              .current()
              .ref(SinkRefs.name(SinkRefs.PUBLISHED, BranchSealer.version(target, sealed)))
          != null) {
        // Another process has applied the increment, so it would only conflict with its own rows.
        return List.of();
      }
      throw IcebergFailures.unfit("its staged rows changed after the job returned");
    }
    IcebergConflicts conflicts = new IcebergConflicts(target, Long.parseLong(sealed.fingerprint()));
    Map<UniqueKey, List<Integer>> rules = conflicts.resolve(keys);
    Optional<MergeColumns> merge = conflicts.increment.merge();
    if (merge.isPresent()) {
      conflicts.ofMerge(merge.get(), rules, outOfOrder);
    } else {
      conflicts.ofAppend(rules);
    }
    return conflicts.checks;
  }

  private Map<UniqueKey, List<Integer>> resolve(List<UniqueKey> keys) {
    Map<UniqueKey, List<Integer>> rules = new LinkedHashMap<>();
    for (UniqueKey key : keys) {
      KeyClashes.fieldIds(key, table.schema())
          .ifPresentOrElse(
              ids -> rules.put(key, ids),
              () ->
                  checks.add(
                      CheckResult.of(
                          key.checkId(),
                          CheckOutcome.ERROR,
                          key.severity(),
                          null,
                          "Cannot compare %s with the table's rows: the table has no such column of single values. Name its columns in the contract."
                              .formatted(String.join(", ", key.columns())))));
    }
    return rules;
  }

  private void ofAppend(Map<UniqueKey, List<Integer>> rules) throws IOException {
    if (table.currentSnapshot() == null) {
      return;
    }
    for (var rule : rules.entrySet()) {
      Schema columns = TypeUtil.select(table.schema(), Set.copyOf(rule.getValue()));
      KeyClashes clashes = new KeyClashes(rule.getKey(), rule.getValue(), columns);
      new IcebergFileRows(table)
          .read(increment.files().data(), columns, row -> clashes.add(null, row));
      clashes.check(table, Optional.empty(), Set.of()).ifPresent(checks::add);
    }
  }

  private void ofMerge(MergeColumns merge, Map<UniqueKey, List<Integer>> rules, boolean mayBeOlder)
      throws IOException {
    // A unique key that includes the merge's keys cannot be repeated, and needs no check.
    List<KeyClashes> clashes =
        rules.entrySet().stream()
            .filter(rule -> !rule.getValue().containsAll(merge.keys()))
            .map(rule -> new KeyClashes(rule.getKey(), rule.getValue(), table.schema()))
            .toList();
    WipedColumns wiped = new WipedColumns(table.schema(), increment.unfilled());
    if (clashes.isEmpty() && !mayBeOlder && !wiped.arePossible()) {
      return;
    }
    MergePlan plan = new MergePlan(target, target.current(), increment.files(), merge);
    AtomicLong changed = new AtomicLong();
    Set<List<Object>> replaced =
        plan.walk(
            (before, after) -> {
              // A row without a version may be newer than the staged one.
              if (before != null
                  && plan.versionOf(before) == null
                  && (after == null || plan.differ(before, after))) {
                changed.incrementAndGet();
              }
              if (before != null && after != null) {
                wiped.add(before, after);
              }
              if (after != null) {
                clashes.forEach(each -> each.add(before, after));
              }
            });
    for (KeyClashes each : clashes) {
      each.check(table, Optional.of(merge), replaced).ifPresent(checks::add);
    }
    if (mayBeOlder && changed.get() > 0) {
      checks.add(IncrementConflicts.outOfOrder(changed.get()));
    }
    wiped.check().ifPresent(checks::add);
  }
}
