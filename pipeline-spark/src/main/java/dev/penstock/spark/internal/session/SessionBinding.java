package dev.penstock.spark.internal.session;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.spark.SparkAssets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ties Spark's jobs to an attempt: it tags them, counts their metrics and cancels them with it. */
public final class SessionBinding implements RunServices.AttemptResource {
  private static final Logger LOG = LoggerFactory.getLogger(SparkAssets.class);
  private static final String GROUP = "spark.jobGroup.id";
  private static final Duration FOR_EVER = Duration.ofDays(36_500);
  private static final Duration REPEAT = Duration.ofMillis(200);

  private final RunServices run;
  private final SparkContext spark;
  private final String tag = "penstock-" + UniqueIds.next();
  private final TaskProgress progress;
  private final Map<String, String> schemas = new ConcurrentHashMap<>();
  private final Map<String, Object> turns = new ConcurrentHashMap<>();
  private final Map<Thread, Map<String, Optional<String>>> earlier = new ConcurrentHashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  private SessionBinding(RunServices run, SparkContext spark) {
    this.run = run;
    this.spark = spark;
    ParallelismLimit.requireWithinLimit(spark.getConf());
    progress = new TaskProgress(run, tag);
    spark.addSparkListener(progress);
    DaemonThreads.start("spark-cancel", this::cancelOnceStopped);
  }

  /** The attempt's binding to a session, which from now on covers the calling thread too. */
  public static SessionBinding of(RunServices run, SparkSession session) {
    run.throwIfStopped();
    SparkContext spark = session.sparkContext();
    SessionBinding binding =
        run.companion(spark, SessionBinding.class, () -> new SessionBinding(run, spark));
    binding.earlier.computeIfAbsent(Thread.currentThread(), thread -> binding.tagThread());
    return binding;
  }

  /**
   * From now on, Spark jobs are the gate's: they can be cancelled, but do not count as progress.
   */
  public void beginChecks() {
    earlier.computeIfAbsent(Thread.currentThread(), thread -> tagThread());
    awaitMetrics();
    progress.beginChecks();
  }

  /** The lock that a thread holds while it writes an output's files. */
  public Object writeLock(String asset) {
    return turns.computeIfAbsent(asset, unused -> new Object());
  }

  public boolean hasWritten(String asset) {
    return schemas.containsKey(asset);
  }

  public void requireOneSchema(String asset, StructType schema) {
    String first = schemas.putIfAbsent(asset, schema.catalogString());
    if (first != null && !first.equals(schema.catalogString())) {
      throw PipelineException.invalid(
          "Cannot add to %s: the first write had %s, and this one has %s. Give them the same columns."
              .formatted(asset, first, schema.catalogString()));
    }
  }

  /** Waits for task metrics, which Spark reports on its own thread after their job has ended. */
  public void awaitMetrics() {
    try {
      spark.listenerBus().waitUntilEmpty(2_000);
    } catch (TimeoutException | LinkageError e) {
      LOG.debug("Some task metrics may be missing from the run's progress.");
    }
  }

  @Override
  public void close() {
    closed.countDown();
    cancel();
    spark.removeSparkListener(progress);
    Map<String, Optional<String>> own = earlier.get(Thread.currentThread());
    if (own != null) {
      spark.removeJobTag(tag);
      own.forEach((key, value) -> spark.setLocalProperty(key, value.orElse(null)));
    }
  }

  /**
   * Tags this thread's jobs, and returns its old properties. A tag survives the job's own group.
   */
  private Map<String, Optional<String>> tagThread() {
    RunContext context = run.context();
    Map<String, String> ours =
        new HashMap<>(
            Map.of(
                "mdc.runId", context.runId(),
                "mdc.pipelineId", context.pipelineId(),
                "mdc.attempt", Integer.toString(context.attempt()),
                "spark.job.interruptOnCancel", "true"));
    // A pooled thread may still have the group of an earlier run.
    String group = spark.getLocalProperty(GROUP);
    if (group == null || group.equals(spark.getLocalProperty("mdc.runId"))) {
      ours.put(GROUP, context.runId());
    }
    Map<String, Optional<String>> before = new HashMap<>();
    ours.forEach(
        (key, value) -> {
          before.put(key, Optional.ofNullable(spark.getLocalProperty(key)));
          spark.setLocalProperty(key, value);
        });
    spark.addJobTag(tag);
    return before;
  }

  /** Cancels again and again, since a job that swallows its interrupt may start more Spark jobs. */
  private void cancelOnceStopped() {
    try {
      boolean unused = run.sleep(FOR_EVER);
      while (closed.getCount() > 0 && !spark.isStopped()) {
        cancel();
        unused = closed.await(REPEAT.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void cancel() {
    try {
      spark.cancelJobsWithTag(tag);
    } catch (IllegalStateException e) {
      // The context has stopped, and its jobs with it.
    }
  }
}
