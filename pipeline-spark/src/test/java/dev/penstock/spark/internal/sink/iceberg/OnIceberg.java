package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.spark.FilesFixture;
import dev.penstock.spark.OnSpark;
import dev.penstock.spark.SparkAssets;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.iceberg.SnapshotRef;
import org.junit.jupiter.api.AfterEach;

/** A table of the {@link Lake} for each test. */
abstract class OnIceberg extends OnSpark {
  static final String ASSET = "gold.orders";

  String table() {
    return Lake.name(folder, ASSET);
  }

  /** Partitioned by day, unless the test has made the table. */
  Output orders() {
    return new IcebergFixture(folder).output(ASSET);
  }

  static Definition.Builder producing(Output output) {
    return pipeline("orders").output(output);
  }

  /** A row of July 2026. */
  static String row(int day, int id, String note) {
    return DAY.withDayOfMonth(day) + "," + id + "," + note;
  }

  static Job stages(String... rows) {
    return run -> Lake.stage(run, ASSET, List.of(rows));
  }

  /** Stages what a query gives. */
  Job writesSql(String query) {
    return run -> SparkAssets.write(run, ASSET, spark.sql(query));
  }

  /** Main's rows as Spark reads them. */
  List<String> lines() {
    spark.catalog().refreshTable(table());
    return FilesFixture.lines(spark.table(table()));
  }

  void approve(RunResult blocked) {
    try (ControlPlane other = new SqliteFixture(folder).connect("approver")) {
      PipelineRuntime.builder(other)
          .home(folder.resolve("approver"))
          .build()
          .approve(blocked.run().runId(), "as meant");
    }
  }

  List<String> rows() {
    return Lake.read(table());
  }

  /** Commits to main as somebody who knows nothing of Penstock. */
  void otherWriterAdds(String... rows) {
    try {
      Lake.append(table(), SnapshotRef.MAIN_BRANCH, List.of(rows));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void expireSnapshots() {
    Lake.table(table()).expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
  }

  @AfterEach
  void forgetInterference() {
    WatchedCatalog.onNextCommit(Runnable::run);
  }
}
