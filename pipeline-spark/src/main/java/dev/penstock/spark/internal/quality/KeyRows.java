package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.scan.KeyEncoder;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Turns a task's rows into one row for each key, which is spelled as the row engine spells it. */
final class KeyRows implements Iterator<Row> {
  /** The values of the column {@code state}, which says whether a key is complete. */
  static final int WHOLE = 0;

  static final int PARTLY_NULL = 1;
  static final int NULL = 2;
  static final int OVERSIZED = 3;

  private static final StructType SCHEMA =
      new StructType()
          .add("part", DataTypes.IntegerType)
          .add("metric", DataTypes.IntegerType)
          .add("state", DataTypes.IntegerType)
          .add("bytes", DataTypes.BinaryType);

  private final PartIterator rows;
  private final RowBatch batch;
  private final RowFeed.BatchFiller filler;
  private final Queue<Row> ready = new ArrayDeque<>();
  private int part;

  private KeyRows(Iterator<Row> rows, RowFeed feed, List<List<DataColumn>> keys) {
    this.rows = new PartIterator(rows);
    batch =
        KeyEncoder.batch(
            keys,
            (index, bytes, nulls, oversized) -> {
              int state = oversized ? OVERSIZED : nulls > 0 ? PARTLY_NULL : WHOLE;
              boolean empty = nulls == keys.get(index).size();
              ready.add(RowFactory.create(part, index, empty ? NULL : state, bytes));
            });
    filler = feed.into(batch);
  }

  /** The keys of the rows that meet a condition. The column {@code metric} is a key's index. */
  static Dataset<Row> of(CheckedFrame frame, Column condition, List<List<DataColumn>> keys) {
    RowFeed feed = RowFeed.of(frame, keys.stream().flatMap(List::stream));
    byte[] packed = RecordSerializer.pack(keys);
    var selected = feed.select(frame, condition).javaRDD();
    var encoded =
        selected.mapPartitions(rows -> new KeyRows(rows, feed, RecordSerializer.unpack(packed)));
    return frame.spark().createDataFrame(encoded, SCHEMA);
  }

  @Override
  public boolean hasNext() {
    try {
      while (ready.isEmpty() && (rows.hasNext() || batch.size() > 0)) {
        if (rows.continues(part)) {
          filler.add(rows.next());
        } else {
          batch.flush();
          part = rows.hasNext() ? rows.part() : part;
        }
      }
    } catch (UnreadableDataException e) {
      throw new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The check was interrupted.");
    }
    return !ready.isEmpty();
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }
}
