package dev.penstock.spark.internal.sink.iceberg.table;

import java.io.IOException;

/** Something that is done with a table while its catalog is open. */
public interface IcebergWork<T> {
  T run(IcebergTarget target) throws IOException;
}
