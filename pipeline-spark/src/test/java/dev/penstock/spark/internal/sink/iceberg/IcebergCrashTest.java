package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.testkit.crash.CrashSuite;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** A worker takes seconds to load Iceberg, so only the crash profile has every mode and case. */
@Tag("long")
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
