package dev.penstock.benchmarks.flink;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A Flink cluster in this JVM, on the loopback address, which gives all jobs the same settings. It
 * outlasts them, since each new cluster would load and compile Flink's RPC classes again.
 */
final class LocalCluster implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final int PARALLELISM = 2;

  private final MiniCluster flink;

  /** Adds a contender's operators to an environment. */
  interface JobBuilder {
    void build(StreamExecutionEnvironment env, FlinkTrial trial) throws IOException;
  }

  /** A job that runs until it is closed. */
  final class RunningJob implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private final long began = System.nanoTime();
    private final JobID id;
    private final CompletableFuture<JobResult> result;

    private RunningJob(JobID id) {
      this.id = id;
      result = flink.requestJobResult(id);
    }

    /** Fails if the job has ended, or has been waited for too long. */
    void check() {
      if (result.isDone()) {
        throw new IllegalStateException(
            "A job has ended early.", result.join().getSerializedThrowable().orElse(null));
      } else if (System.nanoTime() - began > LIMIT.toNanos()) {
        throw new IllegalStateException("A job did not write all its rows within " + LIMIT + ".");
      }
    }

    @Override
    public void close() {
      var unused =
          flink.cancelJob(id).thenCompose(any -> result).orTimeout(1, TimeUnit.MINUTES).join();
    }
  }

  LocalCluster() throws Exception {
    Configuration settings = new Configuration();
    Stream.of(
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host",
            "rest.address",
            "rest.bind-address")
        .forEach(key -> settings.setString(key, HOST));
    settings.setString("rest.bind-port", "0");
    flink =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .setNumSlotsPerTaskManager(PARALLELISM)
                .build());
    flink.start();
  }

  RunningJob submit(JobBuilder job, FlinkTrial trial) throws Exception {
    Configuration settings =
        Configuration.fromMap(
            Map.of(
                "parallelism.default", Integer.toString(PARALLELISM),
                "execution.checkpointing.interval", trial.step().toMillis() + "ms",
                "execution.checkpointing.dir", "file:" + trial.folder().resolve("checkpoints"),
                "execution.checkpointing.externalized-checkpoint-retention",
                    "RETAIN_ON_CANCELLATION",
                // Without this, Flink would copy each row between the peer's chained operators.
                "pipeline.object-reuse", "true",
                // A slow fallback to Kryo, or a restart, must fail the benchmark and not skew it.
                "pipeline.generic-types", "false",
                "restart-strategy.type", "none"));
    StreamExecutionEnvironment env =
        StreamExecutionEnvironment.createRemoteEnvironment(
            HOST, flink.getRestAddress().get().getPort(), settings);
    job.build(env, trial);
    return new RunningJob(env.executeAsync(trial.name()).getJobID());
  }

  @Override
  public void close() {
    flink.closeAsync().orTimeout(1, TimeUnit.MINUTES).join();
  }
}
