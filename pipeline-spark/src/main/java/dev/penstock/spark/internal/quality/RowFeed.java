package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;

/**
 * Hands some columns of a frame to the row engine.
 *
 * @param names as the contract has them
 */
record RowFeed(List<String> names, List<DataType> types) implements Serializable {
  /** Fills a batch. For one thread. */
  static final class BatchFiller {
    private final RowBatch batch;
    private final CellVector[] cells;
    private final int[] indexes;
    private final DataType[] types;

    private BatchFiller(RowFeed feed, RowBatch batch) {
      this.batch = batch;
      cells = batch.top().toArray(CellVector[]::new);
      indexes = batch.names().stream().mapToInt(name -> 1 + feed.names.indexOf(name)).toArray();
      types =
          IntStream.of(indexes)
              .mapToObj(index -> feed.types.get(index - 1))
              .toArray(DataType[]::new);
    }

    void add(Row row) throws UnreadableDataException, InterruptedException {
      for (int i = 0; i < cells.length; i++) {
        Object cell = SparkValues.read(row, indexes[i], types[i]);
        cells[i].add(cell);
        if (cell instanceof String text) {
          batch.describeRow(text.length(), false);
        }
      }
      batch.endRow();
    }
  }

  static RowFeed of(CheckedFrame frame, Stream<DataColumn> columns) {
    List<String> names = columns.map(column -> column.root().name()).distinct().toList();
    return new RowFeed(
        names,
        names.stream().map(name -> frame.fields().get(frame.position(name)).dataType()).toList());
  }

  static int part(Row row) {
    return row.getInt(0);
  }

  /**
   * The frame's rows that meet a condition, as {@link #part} and a {@link BatchFiller} take them.
   */
  Dataset<Row> select(CheckedFrame frame, Column condition) {
    List<String> selected = new ArrayList<>(List.of(CheckedFrame.PART));
    for (int i = 0; i < names.size(); i++) {
      String column = CheckedFrame.name(frame.position(names.get(i)));
      selected.add(SparkValues.sql(column, types.get(i)) + " AS v" + i);
    }
    return frame.rows().where(condition).selectExpr(selected.toArray(String[]::new));
  }

  BatchFiller into(RowBatch batch) {
    return new BatchFiller(this, batch);
  }
}
