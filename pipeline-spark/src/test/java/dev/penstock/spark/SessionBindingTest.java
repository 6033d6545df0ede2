package dev.penstock.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.RunRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.ForeachFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

class SessionBindingTest extends OnSpark {
  private static final Semaphore STARTED = new Semaphore(0);
  private static final Semaphore ENDED = new Semaphore(0);

  @Test
  void theRunsIdReachesTheJobGroupAndTheExecutorsLogsUntilItEnds() {
    List<String> seen = new ArrayList<>();
    RunRecord run =
        published(
            pipeline("job"),
            DAY,
            job -> {
              SparkSession session = SparkAssets.session(job, SparkSession.builder());
              seen.add(
                  session
                      .range(1)
                      .map(
                          (MapFunction<Long, String>)
                              id ->
                                  TaskContext.get().getLocalProperty("spark.jobGroup.id")
                                      + " "
                                      + MDC.get("mdc.runId"),
                          Encoders.STRING())
                      .first());
            });

    assertThat(seen).containsExactly(run.runId() + " " + run.runId());
    assertThat(
            Stream.of("spark.jobGroup.id", "mdc.runId").map(spark.sparkContext()::getLocalProperty))
        .containsOnlyNulls();
    assertThat(spark.sparkContext().getLocalProperty("spark.job.tags")).isNullOrEmpty();
  }

  @Test
  void onlyTheRunsOwnTasksCountTowardItsProgress() {
    ExecutorService other = Executors.newSingleThreadExecutor();
    CompletableFuture.runAsync(() -> {}, other).join();
    RunRecord run =
        published(
            pipeline("job").output(Output.of("a")),
            DAY,
            job -> {
              SparkAssets.session(job, SparkSession.builder());
              other
                  .submit(() -> spark.range(7).write().parquet(folder.resolve("other").toString()))
                  .get();
              SparkAssets.write(job, "a", spark.range(0, 100, 1, 3));
            });
    other.shutdown();

    assertThat(run.progress())
        .containsEntry("spark.output.records", 100L)
        .containsEntry("spark.tasks", 3L)
        .containsKey("spark.output.bytes");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Timeout(120)
  void aCancelEndsTheTasksEvenUnderAGroupOfTheJobsOwnOrOnAnotherThread(boolean elsewhere)
      throws Exception {
    RunResult result =
        run(
            pipeline("job").lease(Duration.ofSeconds(2)),
            DAY,
            job -> {
              SparkAssets.session(job, SparkSession.builder());
              spark.sparkContext().setJobGroup("theirs", "", true);
              new Thread(
                      () -> {
                        STARTED.acquireUninterruptibly();
                        store.runs().cancel(job.context().runId(), "wrong day");
                      })
                  .start();
              Runnable endless =
                  () ->
                      spark
                          .range(0, 1, 1, 1)
                          .foreach(
                              (ForeachFunction<Long>)
                                  id -> {
                                    STARTED.release();
                                    try {
                                      Thread.sleep(Long.MAX_VALUE);
                                    } finally {
                                      ENDED.release();
                                    }
                                  });
              // A join cannot be interrupted, so only the cancel of the Spark job ends it.
              CompletableFuture.runAsync(
                      endless, elsewhere ? task -> new Thread(task).start() : Runnable::run)
                  .join();
            });

    assertThat(result.exitCode()).isEqualTo(ExitCode.CANCELLED);
    ENDED.acquire();
  }
}
