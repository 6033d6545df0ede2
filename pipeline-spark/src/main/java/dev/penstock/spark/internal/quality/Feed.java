package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.Cells;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;

/**
 * Hands some columns of a frame to the row engine.
 *
 * @param names as the contract has them
 */
record Feed(List<String> names, List<DataType> types) implements Serializable {
  /** Fills a batch. For one thread. */
  static final class Filler {
    private final Batch batch;
    private final Cells[] cells;
    private final int[] indexes;
    private final DataType[] types;

    private Filler(Feed feed, Batch batch) {
      this.batch = batch;
      cells = batch.top().toArray(Cells[]::new);
      indexes = batch.names().stream().mapToInt(name -> 1 + feed.names.indexOf(name)).toArray();
      types =
          IntStream.of(indexes)
              .mapToObj(index -> feed.types.get(index - 1))
              .toArray(DataType[]::new);
    }

    void add(Row row) throws UnreadableDataException, InterruptedException {
      for (int i = 0; i < cells.length; i++) {
        Object cell = Values.read(row, indexes[i], types[i]);
        cells[i].add(cell);
        if (cell instanceof String text) {
          batch.describeRow(text.length(), false);
        }
      }
      batch.endRow();
    }
  }

  static Feed of(Frame frame, Stream<Column> columns) {
    List<String> names = columns.map(column -> column.root().name()).distinct().toList();
    return new Feed(
        names,
        names.stream().map(name -> frame.fields().get(frame.position(name)).dataType()).toList());
  }

  static int part(Row row) {
    return row.getInt(0);
  }

  /** The frame's rows that meet a condition, as {@link #part} and a {@link Filler} take them. */
  Dataset<Row> select(Frame frame, org.apache.spark.sql.Column condition) {
    return frame
        .rows()
        .where(condition)
        .selectExpr(
            Stream.concat(
                    Stream.of(Frame.PART),
                    IntStream.range(0, names.size())
                        .mapToObj(
                            i ->
                                Values.sql(Frame.name(frame.position(names.get(i))), types.get(i))
                                    + " AS v"
                                    + i))
                .toArray(String[]::new));
  }

  Filler into(Batch batch) {
    return new Filler(this, batch);
  }
}
