package dev.penstock.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.spark.internal.session.SparkSessions;
import dev.penstock.support.SeaweedServer;
import dev.penstock.testkit.SinkContract;
import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = SeaweedServer.PROPERTY, matches = ".+")
class S3SinkContractTest extends SinkContract {
  private static SeaweedServer s3;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    s3 = new SeaweedServer(folder);
    s3.hadoopSettings().forEach(LocalSpark.get().sparkContext().hadoopConfiguration()::set);
  }

  @AfterAll
  static void stop() throws IOException {
    s3.close();
  }

  @Override
  protected StoreFixture newStore(Path folder) {
    return new SqliteFixture(folder);
  }

  @Override
  protected SinkFixture newSink(Path folder) {
    return new FilesFixture(SeaweedServer.BUCKET + "/" + UUID.randomUUID());
  }

  @Test
  void publishingCopiesAndRenamesNothing(@TempDir Path folder) throws IOException {
    SinkFixture sink = newSink(folder);
    List<String> rows = List.of("2026-07-02,1,a", "2026-07-03,2,b");
    Definition definition =
        Definition.builder("orders", "tests")
            .output(sink.output("orders").partitionKey("day").lastPartitions(2))
            .build();
    Map<String, Long> staged = new HashMap<>();
    try (ControlPlane store = new SqliteFixture(folder).connect()) {
      RunResult result =
          PipelineRuntime.builder(store)
              .home(folder)
              .variables(Map.of("OPENLINEAGE_DISABLED", "true"))
              .build()
              .execute(
                  RunRequest.builder(definition).date(LocalDate.of(2026, 7, 3)).build(),
                  run -> {
                    sink.stage(run, "orders", rows);
                    staged.putAll(moves());
                  });
      assertThat(result.exitCode()).as(result.summary()).isEqualTo(ExitCode.OK);
    }

    // Spark's default committer does rename while it stages, which shows that the counters count.
    assertThat(staged.values()).allMatch(count -> count > 0);
    assertThat(moves()).isEqualTo(staged);
    assertThat(sink.read("orders")).containsExactlyInAnyOrderElementsOf(rows);
  }

  private static Map<String, Long> moves() throws IOException {
    var counters =
        FileSystem.get(URI.create(SeaweedServer.BUCKET), SparkSessions.hadoop())
            .getStorageStatistics();
    return Map.of(
        "renames", counters.getLong("op_rename"), "copies", counters.getLong("files_copied"));
  }
}
