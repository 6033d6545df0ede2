package dev.penstock.spark.internal.quality;

import java.io.Serializable;
import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** Reads some columns of a frame as maps of the Java values that rules, codecs and drivers know. */
public final class FrameCells implements Serializable {
  private final Map<String, Integer> indexes = new LinkedHashMap<>();
  private final DataType[] types;
  private final String[] selected;
  private final int width;

  /** Takes the columns whose names pass the test. */
  public FrameCells(Dataset<Row> frame, Predicate<String> wanted) {
    StructField[] fields = frame.schema().fields();
    width = fields.length;
    int[] taken = IntStream.range(0, width).filter(i -> wanted.test(fields[i].name())).toArray();
    types = IntStream.of(taken).mapToObj(i -> fields[i].dataType()).toArray(DataType[]::new);
    selected =
        IntStream.of(taken)
            .mapToObj(i -> SparkValues.sql(CheckedFrame.name(i), fields[i].dataType()))
            .toArray(String[]::new);
    IntStream.range(0, taken.length).forEach(i -> indexes.put(fields[taken[i]].name(), i));
  }

  /** The frame that this was made from, in the form that {@link #read} takes. */
  public Dataset<Row> select(Dataset<Row> frame) {
    return frame
        .toDF(IntStream.range(0, width).mapToObj(CheckedFrame::name).toArray(String[]::new))
        .selectExpr(selected);
  }

  public Map<String, @Nullable Object> read(Row row) {
    @Nullable Object[] cells = new Object[types.length];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = SparkValues.read(row, i, types[i]);
    }
    return new CellMap(indexes, cells);
  }

  /** All rows share their keys, so that a row costs one array. */
  private static final class CellMap extends AbstractMap<String, @Nullable Object> {
    private final Map<String, Integer> indexes;
    private final @Nullable Object[] cells;

    CellMap(Map<String, Integer> indexes, @Nullable Object[] cells) {
      this.indexes = indexes;
      this.cells = cells;
    }

    @Override
    public @Nullable Object get(Object name) {
      Integer index = indexes.get(name);
      return index == null ? null : cells[index];
    }

    @Override
    public boolean containsKey(Object name) {
      return indexes.containsKey(name);
    }

    @Override
    public int size() {
      return indexes.size();
    }

    @Override
    public Set<String> keySet() {
      return indexes.keySet();
    }

    @Override
    public Set<Map.Entry<String, @Nullable Object>> entrySet() {
      Map<String, @Nullable Object> copy = new LinkedHashMap<>();
      indexes.forEach((name, index) -> copy.put(name, cells[index]));
      return copy.entrySet();
    }
  }
}
