package dev.penstock.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.spark.internal.session.SessionBinding;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.apache.spark.Success$;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.ForeachFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.executor.ExecutorMetrics;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.TaskInfo;
import org.apache.spark.scheduler.TaskLocality;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

class SessionBindingTest extends OnSpark {
  private static final Semaphore POSTED = new Semaphore(0);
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
  @CsvSource({"7, 100", "driver, 0"})
  void aTasksCpuTimeCountsUnlessItIsPartOfThisJvms(String executor, long hours) {
    LiveListenerBus bus = spark.sparkContext().listenerBus();
    SparkListener longTask =
        new SparkListener() {
          @Override
          public void onTaskStart(SparkListenerTaskStart started) {
            TaskMetrics metrics = TaskMetrics.empty();
            metrics.setExecutorCpuTime(Duration.ofHours(100).toNanos());
            TaskInfo task =
                new TaskInfo(0, 0, 0, 0, 0, executor, "localhost", TaskLocality.ANY(), false);
            bus.post(
                new SparkListenerTaskEnd(
                    started.stageId(),
                    0,
                    "ResultTask",
                    Success$.MODULE$,
                    task,
                    new ExecutorMetrics(),
                    metrics));
            POSTED.release();
          }
        };

    RunRecord run =
        run(
                pipeline("job"),
                DAY,
                job -> {
                  SparkAssets.session(job, SparkSession.builder());
                  SessionBinding binding = SessionBinding.of(RunServices.of(job), spark);
                  binding.awaitMetrics();
                  spark.sparkContext().addSparkListener(longTask);
                  try {
                    spark
                        .range(0, 1, 1, 1)
                        .foreach((ForeachFunction<Long>) row -> POSTED.acquire());
                    binding.awaitMetrics();
                  } finally {
                    spark.sparkContext().removeSparkListener(longTask);
                  }
                })
            .run();

    long millis = RuntimeStore.of(store).costs().ofRun(run.runId()).usage().measured().cpuMillis();
    assertThat(Duration.ofMillis(millis).toHours()).isEqualTo(hours);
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
