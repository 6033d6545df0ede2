package dev.penstock.flink.crash;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.flink.FlinkStream;
import dev.penstock.flink.internal.plan.StreamEnded;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.ExceptionUtils;

/**
 * The main class of a {@link HostProcess}. It runs the jobs of several streams on one cluster, so
 * that one cold JVM serves several cases. They take checkpoints only when the test asks, so a job
 * that waits for the others costs little. It ends with its standard input.
 */
final class JobHost {
  private static final PrintStream EVENTS = System.out;
  private static final long HOUR = Duration.ofHours(1).toMillis();

  private final Path root;
  private final String store;
  private final MiniCluster cluster;
  private final Map<String, CompletableFuture<JobID>> jobs = new ConcurrentHashMap<>();
  private final Map<JobID, CompletableFuture<?>> checkpoints = new HashMap<>();

  /**
   * What the test asks for.
   *
   * @param stage of the next trap
   */
  record HostCommand(
      String verb, String stream, CountingJob.OutputKind sink, Optional<CheckpointStage> stage) {}

  private JobHost(Path root, String store) throws Exception {
    this.root = root;
    this.store = store;
    // With these timeouts, a job that was frozen goes on from its stage.
    Map<String, String> settings =
        Map.of(
            "heartbeat.timeout", "1h",
            "pekko.ask.timeout", "1h",
            "jobmanager.bind-host", "127.0.0.1",
            "rest.bind-address", "127.0.0.1",
            "rest.address", "127.0.0.1",
            "rest.bind-port", "0");
    cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(settings))
                .setNumSlotsPerTaskManager(32)
                .build());
    cluster.start();
  }

  /** Takes the folder that has one for each stream, and the URL of the store. */
  public static void main(String[] args) {
    System.setOut(System.err);
    try {
      JobHost host = new JobHost(Path.of(args[0]), args[1]);
      new BufferedReader(new InputStreamReader(System.in, UTF_8))
          .lines()
          .forEach(line -> host.obey(JsonCodec.read(line, HostCommand.class)));
    } catch (Exception e) {
      e.printStackTrace(System.err);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  static void tell(String stream, String event, String detail) {
    EVENTS.println(stream + "\t" + event + "\t" + detail.replace('\n', ' '));
  }

  private void obey(HostCommand command) {
    String stream = command.stream();
    StageTrap next = new StageTrap(stream, command.stage().orElse(null));
    switch (command.verb()) {
      case "launch" -> {
        next.set();
        next.setAtTakeover();
        jobs.put(stream, new CompletableFuture<>());
        DaemonThreads.start(stream, () -> tell(stream, "ended", run(command)));
      }
      case "arm" -> {
        next.set();
        tell(stream, "armed", "");
      }
      case "checkpoint" -> {
        JobID job = jobs.get(stream).getNow(null);
        if (job != null && (!checkpoints.containsKey(job) || checkpoints.get(job).isDone())) {
          checkpoints.put(job, cluster.triggerCheckpoint(job));
        }
      }
      case "fail" -> {
        next.setAtTakeover();
        StageTrap.of(stream).open(true);
      }
      case "release" -> StageTrap.of(stream).open(false);
      case "cancel" -> {
        var unused = jobs.get(stream).thenCompose(cluster::cancelJob);
      }
      default -> throw new IllegalArgumentException(command.verb());
    }
  }

  /** Returns the job's exit code, and what it says. */
  private String run(HostCommand command) {
    try {
      build(command.stream(), command.sink()).execute(command.stream());
      return ExitCode.OK + " with a savepoint";
    } catch (Exception e) {
      return ExceptionUtils.findThrowableSerializedAware(
              e, StreamEnded.class, JobHost.class.getClassLoader())
          .map(it -> it.report().exitCode() + " " + it.report().text())
          .orElseGet(() -> CauseChain.of(e).toString());
    }
  }

  private StreamExecutionEnvironment build(String name, CountingJob.OutputKind sink)
      throws ReflectiveOperationException {
    Path folder = root.resolve(name);
    StreamExecutionEnvironment env = environment(name);
    FlinkStream stream =
        FlinkStream.of(
            env,
            new String[] {
              "--pipeline.definition=" + folder.resolve("pipeline.yaml"),
              "--pipeline.home=" + folder,
              "--pipeline.store=trap:" + name + ":" + store
            });
    DataStream<CountingJob.Line> lines =
        CountingJob.count(
            stream
                .read(name + ".orders", CountingJob.Order.class)
                .filter(
                    order -> {
                      StageTrap.of(name).read(order.id());
                      return true;
                    })
                .uid("trap"));
    if (sink == CountingJob.OutputKind.ICEBERG) {
      LineTable.of(folder).write(stream, name + "." + CountingJob.FIRST, lines);
    } else {
      CountingJob.write(stream, name, lines);
    }
    TrappedSink.wrapAll(env, name);
    env.getCheckpointConfig().setCheckpointInterval(HOUR);
    env.getCheckpointConfig().setMinPauseBetweenCheckpoints(HOUR);
    return env;
  }

  private StreamExecutionEnvironment environment(String name) {
    Map<String, String> settings =
        Map.of(
            "parallelism.default", Integer.toString(CountingJob.PARALLELISM),
            "execution.attached", "true",
            "execution.checkpointing.dir", root.resolve(name).resolve("state").toUri().toString(),
            "restart-strategy.type", "fixed-delay",
            "restart-strategy.fixed-delay.attempts", "1000",
            "restart-strategy.fixed-delay.delay", "100ms");
    return new StreamExecutionEnvironment(Configuration.fromMap(settings)) {
      @Override
      public JobClient executeAsync(StreamGraph graph) {
        JobID id = cluster.submitJob(graph.getJobGraph()).join().getJobID();
        jobs.get(name).complete(id);
        JobClient job =
            new MiniClusterJobClient(
                id,
                cluster,
                JobHost.class.getClassLoader(),
                MiniClusterJobClient.JobFinalizationBehavior.NOTHING);
        getJobListeners().forEach(listener -> listener.onJobSubmitted(job, null));
        return job;
      }
    };
  }
}
