package dev.penstock.flink.internal.screen;

import dev.penstock.runtime.PipelineException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Reads the rows of Flink's Table API and SQL by their fields' names. */
final class TableRows {
  private TableRows() {}

  static Map<String, @Nullable Object> cells(Row row) {
    Map<String, @Nullable Object> cells = new LinkedHashMap<>();
    for (String name : names(row)) {
      cells.put(name, plain(row.getField(name)));
    }
    return cells;
  }

  /** The value of a key column, whose name may differ in case and underscores. */
  static @Nullable Object cell(Row row, String column) {
    return names(row).stream()
        .filter(name -> name.replace("_", "").equalsIgnoreCase(column.replace("_", "")))
        .findFirst()
        .map(row::getField)
        .orElse(null);
  }

  private static Set<String> names(Row row) {
    Set<String> names = row.getFieldNames(true);
    if (names == null) {
      throw PipelineException.invalid(
          "Cannot write a Row whose fields have no names. Make it with Row.withNames, or give its stream the type Types.ROW_NAMED.");
    }
    return names;
  }

  private static @Nullable Object plain(@Nullable Object cell) {
    if (cell instanceof Row nested) {
      return cells(nested);
    } else if (cell instanceof Object[] items) {
      return plain(Arrays.asList(items));
    } else if (cell instanceof List<?> items) {
      return items.stream().map(TableRows::plain).toList();
    } else if (cell instanceof Map<?, ?> entries) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>(entries);
      copy.replaceAll((key, value) -> plain(value));
      return copy;
    }
    return cell;
  }
}
