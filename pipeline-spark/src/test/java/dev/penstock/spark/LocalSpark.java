package dev.penstock.spark;

import java.io.File;
import org.apache.spark.sql.SparkSession;

/** One session for all the tests in this JVM, in a zone that no pipeline here has. */
public final class LocalSpark {
  private static final SparkSession SESSION =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.sql.shuffle.partitions", 2)
          // Without it, each change of an adaptive plan is described in full, for no one.
          .config("spark.sql.ui.explainMode", "simple")
          // Tests repeat their plans, and the default keeps the compiled code of only 100.
          .config("spark.sql.codegen.cache.maxEntries", 5_000)
          .config("spark.sql.session.timeZone", "Pacific/Kiritimati")
          .config(
              "spark.sql.warehouse.dir",
              new File("target/warehouse-" + ProcessHandle.current().pid()).getAbsolutePath())
          .getOrCreate();

  private LocalSpark() {}

  public static SparkSession get() {
    // Threads that Iceberg starts inherit it, and would miss the settings of a default session.
    SparkSession.setActiveSession(SESSION);
    return SESSION;
  }
}
