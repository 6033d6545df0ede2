package dev.penstock.spark.internal.quality.redaction;

import java.util.function.Supplier;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Passes on its parent's rows, and replaces a failure with one that holds no cell. A call of
 * mapPartitions would not do, since some operators work before they give an iterator.
 */
final class RedactedRdd extends RDD<InternalRow> {
  RedactedRdd(RDD<InternalRow> parent) {
    super(parent, parent.elementClassTag());
  }

  @Override
  public Partition[] getPartitions() {
    return firstParent(elementClassTag()).partitions();
  }

  @Override
  public Iterator<InternalRow> compute(Partition partition, TaskContext task) {
    Iterator<InternalRow> rows =
        redacted(() -> firstParent(elementClassTag()).iterator(partition, task));
    return new AbstractIterator<>() {
      @Override
      public boolean hasNext() {
        return redacted(rows::hasNext);
      }

      @Override
      public InternalRow next() {
        return redacted(rows::next);
      }
    };
  }

  private static <T> T redacted(Supplier<T> work) {
    try {
      return work.get();
    } catch (Exception e) {
      SparkFailures.throwRedacted(e);
      throw e;
    }
  }
}
