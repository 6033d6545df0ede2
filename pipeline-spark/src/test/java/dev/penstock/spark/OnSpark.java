package dev.penstock.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A store and a home for each test, and the one session. */
public abstract class OnSpark {
  protected static final LocalDate DAY = LocalDate.of(2026, 7, 3);

  protected final SparkSession spark = LocalSpark.get();
  @TempDir protected Path folder;
  protected ControlPlane store;
  protected PipelineRuntime runtime;

  @BeforeEach
  protected void open() {
    store = new SqliteFixture(folder).connect();
    // Spark takes a path for a pattern, so the home's name is one.
    runtime =
        PipelineRuntime.builder(store)
            .home(folder.resolve("my [home]"))
            .variables(Map.of("OPENLINEAGE_DISABLED", "true"))
            .build();
  }

  @AfterEach
  protected void close() {
    store.close();
  }

  protected static Definition.Builder pipeline(String name) {
    return Definition.builder(name, "tests");
  }

  /** A new run, however often it is asked for. */
  protected RunResult run(Definition.Builder definition, LocalDate day, Job job) {
    return runtime.execute(
        RunRequest.builder(definition.build()).date(day).key(UUID.randomUUID().toString()).build(),
        job);
  }

  protected RunRecord published(Definition.Builder definition, LocalDate day, Job job) {
    RunResult result = run(definition, day, job);
    assertThat(result.exitCode())
        .withFailMessage(() -> result.summary() + "\n" + result.cause())
        .isEqualTo(ExitCode.OK);
    return result.run();
  }

  /** What a job with this input reads. */
  protected List<String> read(Input input, String asset, LocalDate day) {
    List<String> lines = new ArrayList<>();
    published(
        pipeline("reader").input(input),
        day,
        run -> lines.addAll(FilesFixture.lines(SparkAssets.read(run, spark, asset))));
    return lines;
  }
}
