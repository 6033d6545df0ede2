package dev.penstock.quality.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.rows.Row;
import dev.penstock.quality.internal.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The current row. Each cell is fetched and parsed once, however many rules look at it. */
final class Cells {
  private final List<Column> columns;
  private final Map<Column, Integer> indexes = new HashMap<>();
  private final @Nullable String[] texts;
  private final @Nullable Value[] values;
  private final boolean[] doubtful;
  private String part = "";
  private long number;
  private boolean blank;

  Cells(List<Column> columns) {
    this.columns = columns;
    columns.forEach(column -> indexes.put(column, indexes.size()));
    texts = new String[columns.size()];
    doubtful = new boolean[columns.size()];
    values = new Value[columns.size()];
  }

  int indexOf(Column column) {
    return requireNonNull(indexes.get(column));
  }

  void beginPart(String name) {
    part = name;
    number = 0;
  }

  void advance(Row row) {
    number++;
    blank = row.isBlank();
    for (int i = 0; i < texts.length; i++) {
      texts[i] = row.text(i);
      doubtful[i] = row.mayBeNull(i);
      values[i] = null;
    }
  }

  boolean mayBeNull(int index) {
    return doubtful[index];
  }

  boolean isBlank() {
    return blank;
  }

  String part() {
    return part;
  }

  /** The row's number within its part, from 1. */
  long number() {
    return number;
  }

  @Nullable String text(int index) {
    return texts[index];
  }

  /** The cell as its column's type, or null if it is null or the column holds strings. */
  @Nullable Value value(int index) {
    String text = texts[index];
    LogicalType type = columns.get(index).type();
    if (values[index] == null && text != null && type != LogicalType.STRING) {
      values[index] = Value.read(type, text);
    }
    return values[index];
  }
}
