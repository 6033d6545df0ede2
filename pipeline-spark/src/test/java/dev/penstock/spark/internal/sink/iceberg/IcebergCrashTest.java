package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.testkit.crash.CrashSuite;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** A worker takes seconds to load Iceberg, so a normal build plays none of these cases. */
@Tag("long")
@Tag("crash")
class IcebergCrashTest extends CrashSuite {
  IcebergCrashTest() {
    super(new IcebergTables(), List.of("REPLACE", "REPLACE_PARTITION", "APPEND", "MERGE"), 2);
  }
}
