package dev.penstock.spark.internal.sink.iceberg.merge;

import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.data.Record;

/** A row of main, with its data file and its position there. */
record StoredRow(Record row, FileScanTask file, long position) {}
