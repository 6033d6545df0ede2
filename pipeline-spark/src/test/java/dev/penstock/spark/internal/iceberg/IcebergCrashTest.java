package dev.penstock.spark.internal.iceberg;

import dev.penstock.testkit.crash.CrashSuite;
import java.util.List;

/** A worker takes seconds to load Iceberg, so a normal build has one mode and few cases. */
class IcebergCrashTest extends CrashSuite {
  IcebergCrashTest() {
    super(
        new IcebergTables(),
        System.getProperty("penstock.crash.cases") == null
            ? List.of("APPEND")
            : List.of("REPLACE", "REPLACE_PARTITION", "APPEND", "MERGE"),
        2);
  }
}
