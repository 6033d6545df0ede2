package dev.penstock.kafka.internal.codec;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spells the keys of maps as a contract spells its columns, at every level. It is not thread-safe.
 */
public final class ContractNames {
  private static final int MAX_SPELLINGS = 10_000;

  private final Map<Optional<DataColumn>, List<DataColumn>> children = new HashMap<>();
  private final Map<String, String> letters = new HashMap<>();

  ContractNames(List<DataColumn> columns) {
    columns.forEach(
        column -> children.computeIfAbsent(column.parent(), any -> new ArrayList<>()).add(column));
  }

  /** The columns of an output's contract, and its key and event time if the contract lacks them. */
  public static ContractNames of(OutputSpec output) {
    List<DataColumn> columns = new ArrayList<>();
    output
        .contract()
        .flatMap(text -> OdcsLoader.describe(text).tableFor(output.declaredAsset()))
        .ifPresent(table -> columns.addAll(table.columns()));
    StreamSpec.StreamedOutput streamed = output.streamed().orElseThrow();
    Stream.concat(
            streamed.topic().flatMap(StreamSpec.TopicEncoding::key).stream(),
            streamed.eventTime().stream())
        .forEach(
            name -> {
              if (new ContractNames(columns).column(name).isEmpty()) {
                columns.add(DataColumn.of(name, LogicalType.STRING));
              }
            });
    return new ContractNames(columns);
  }

  /** The columns at the top level. */
  public List<DataColumn> top() {
    return children.getOrDefault(Optional.empty(), List.of());
  }

  /** The column at the top level that a name supplies. */
  public Optional<DataColumn> column(String name) {
    return field(top(), name);
  }

  /**
   * A tree of maps and lists with its keys respelled.
   *
   * @param column the one that the cell is in; empty for a whole row
   * @throws BadRecordException if two keys are for one column
   */
  public @Nullable Object respelled(Optional<DataColumn> column, @Nullable Object cell) {
    List<DataColumn> inner = children.getOrDefault(column, List.of());
    if (inner.isEmpty()) {
      return cell;
    } else if (cell instanceof List<?> items) {
      Optional<DataColumn> each = reached(inner, DataColumn.PathStep.ITEMS);
      return each.isEmpty() ? cell : items.stream().map(item -> respelled(each, item)).toList();
    }
    return cell instanceof Map<?, ?> map ? respelled(inner, map) : cell;
  }

  private Map<String, @Nullable Object> respelled(List<DataColumn> inner, Map<?, ?> map) {
    Map<String, @Nullable Object> cells = new LinkedHashMap<>();
    map.forEach(
        (key, cell) -> {
          Optional<DataColumn> field = field(inner, String.valueOf(key));
          String name = field.map(DataColumn::name).orElse(String.valueOf(key));
          if (cells.containsKey(name)) {
            throw new BadRecordException(
                "it has two keys for " + field.map(DataColumn::path).orElse("one field"));
          }
          Optional<DataColumn> column = field.or(() -> reached(inner, DataColumn.PathStep.VALUES));
          cells.put(name, column.isEmpty() ? cell : respelled(column, cell));
        });
    return cells;
  }

  private Optional<DataColumn> field(List<DataColumn> columns, String name) {
    DataColumn alike = null;
    for (DataColumn column : columns) {
      if (column.step() != DataColumn.PathStep.FIELD) {
        continue;
      }
      if (column.name().equals(name)) {
        return Optional.of(column);
      } else if (alike == null
          && !letters(name).isEmpty()
          && letters(name).equals(letters(column.name()))) {
        alike = column;
      }
    }
    return Optional.ofNullable(alike);
  }

  private String letters(String name) {
    if (letters.size() > MAX_SPELLINGS) {
      letters.clear();
    }
    return letters.computeIfAbsent(name, HeaderIndex::letters);
  }

  private static Optional<DataColumn> reached(List<DataColumn> columns, DataColumn.PathStep step) {
    return columns.stream().filter(it -> it.step() == step).findFirst();
  }
}
