package dev.penstock.spark.internal.sink.iceberg.merge;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.spi.sink.IncrementConflicts;
import dev.penstock.runtime.spi.sink.UniqueKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Counts the rows that an increment would give a unique key which another row has. */
public final class KeyClashes {
  private final UniqueKey rule;
  private final List<Integer> fieldIds;
  private final RowKey key;

  /** How many rows get each value. */
  private final Map<List<Object>, Long> taken = new HashMap<>();

  /** The values that stay, in rows that are written again or left alone. */
  private final Set<List<Object>> kept = new HashSet<>();

  /** The rows that are given to {@link #add} must have the schema {@code rows}. */
  public KeyClashes(UniqueKey rule, List<Integer> fieldIds, Schema rows) {
    this.rule = rule;
    this.fieldIds = fieldIds;
    key = new RowKey(rows, fieldIds);
  }

  /**
   * The ids of the rule's columns. It is empty if the table lacks one, or one is not a single
   * value.
   */
  public static Optional<List<Integer>> fieldIds(UniqueKey rule, Schema table) {
    List<Integer> ids = new ArrayList<>();
    for (String name : rule.columns()) {
      Types.NestedField column =
          Optional.ofNullable(table.findField(name))
              .orElseGet(() -> table.caseInsensitiveFindField(name));
      if (column == null
          || !column.type().isPrimitiveType()
          || table.accessorForField(column.fieldId()) == null) {
        return Optional.empty();
      }
      ids.add(column.fieldId());
    }
    return Optional.of(ids);
  }

  public void add(@Nullable Record before, Record after) {
    List<Object> value = key.of(after);
    if (before != null && key.of(before).equals(value)) {
      kept.add(value);
    } else if (value.stream().anyMatch(Objects::nonNull)) {
      taken.merge(value, 1L, Long::sum);
    }
  }

  /**
   * Looks in main for the values that were added.
   *
   * @param replaced the merge keys whose rows leave main
   */
  public Optional<CheckResult> check(
      Table table, Optional<MergeColumns> merge, Set<List<Object>> replaced) throws IOException {
    List<Integer> mergeKeys = merge.map(MergeColumns::keys).orElse(List.of());
    Set<Integer> needed = new HashSet<>(fieldIds);
    needed.addAll(mergeKeys);
    Schema columns = TypeUtil.select(table.schema(), needed);
    RowKey unique = new RowKey(columns, fieldIds);
    RowKey mergeKey = new RowKey(columns, mergeKeys);
    MainRowSearch.find(
        table,
        columns,
        unique,
        taken.keySet(),
        found -> {
          if (!replaced.contains(mergeKey.of(found.row()))) {
            kept.add(unique.of(found.row()));
          }
        });
    // The contract has compared the staged rows with each other, but not with the columns that
    // stay.
    boolean wasCompared =
        merge.isEmpty()
            || TypeUtil.getProjectedIds(
                    TypeUtil.select(table.schema(), Set.copyOf(merge.get().staged())))
                .containsAll(fieldIds);
    long rows =
        taken.entrySet().stream()
            .mapToLong(
                each ->
                    kept.contains(each.getKey())
                        ? each.getValue()
                        : wasCompared ? 0 : each.getValue() - 1)
            .sum();
    return rows == 0 ? Optional.empty() : Optional.of(IncrementConflicts.repeatedKey(rule, rows));
  }
}
