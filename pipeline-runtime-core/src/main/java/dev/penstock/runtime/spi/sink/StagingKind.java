package dev.penstock.runtime.spi.sink;

/** Where a job writes, and so what {@link Sink#stage} returns. */
public enum StagingKind {
  /**
   * The absolute path of a folder on the worker, which the job gets from {@code directory()}. A
   * partition's files are in the subfolder {@code key=value}; if the run has only one partition,
   * they may also be beside it. The runtime refuses to seal while a file there is open for writing.
   */
  LOCAL_FOLDER,
  /**
   * The URI of a folder on a Hadoop file system, which {@code SparkAssets.write} fills. A
   * partition's files are in the subfolder {@code penstock_partition=value}.
   */
  HADOOP_FOLDER,
  /**
   * The quoted name of a table on the output's {@code connection}, which the job gets from {@code
   * table()} and reaches through {@code dataSource()}. Only for an {@link InPlaceSink}.
   */
  SQL_TABLE,
  /**
   * The quoted name of a table in a catalog of Spark's, which the job gets from {@code table()}.
   * Only for an {@link InPlaceSink}.
   */
  SPARK_TABLE;

  /** Whether the job writes files, and not rows. */
  public boolean isFolder() {
    return this == LOCAL_FOLDER || this == HADOOP_FOLDER;
  }
}
