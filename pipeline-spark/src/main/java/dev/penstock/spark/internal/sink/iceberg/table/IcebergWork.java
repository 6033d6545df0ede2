package dev.penstock.spark.internal.sink.iceberg.table;

import java.io.IOException;

/** Work on a table, which is done while its catalog is open. */
public interface IcebergWork<T> {
  T run(IcebergTarget target) throws IOException;
}
