package dev.penstock.spark.internal.iceberg;

import java.io.IOException;

/** Something that is done with a table while its catalog is open. */
public interface Step<T> {
  T run(Target target) throws IOException;
}
