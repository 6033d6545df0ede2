package dev.penstock.testkit.internal.stream;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.testkit.internal.sandbox.IsolatedHarness;
import dev.penstock.testkit.internal.sandbox.PolledWait;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/**
 * One launch of a stream, on threads of this JVM, which a test can freeze, wake or kill at any
 * stage. A killed worker's clients are neither aborted nor closed until the worker is closed.
 */
public final class StreamWorker extends IsolatedHarness implements AutoCloseable {
  private final WorkerFreezer freezer = new WorkerFreezer();
  private final StageWatcher watcher = new StageWatcher(freezer);
  private final Queue<AutoCloseable> clients = new ConcurrentLinkedQueue<>();
  private final NamedConnections connections;
  private final FutureTask<RunResult> launch;
  private final Thread thread;

  /** Launches nothing before {@link #start}. */
  public StreamWorker(
      ControlPlane store,
      Map<String, String> variables,
      RunRequest request,
      List<String> databases,
      Job job) {
    connections = new NamedConnections(Map.of(), variables);
    PipelineRuntime.Builder runtime =
        PipelineRuntime.builder(watcher.store(RuntimeStore.of(store)))
            .variables(variables)
            .meterRegistry(new SimpleMeterRegistry());
    databases.forEach(
        name -> runtime.connection(name, watcher.database(connections.get(name), clients::add)));
    launch =
        new FutureTask<>(() -> lend(() -> runtime.build().execute(request, quietWhenKilled(job))));
    thread = DaemonThreads.daemon("test-stream", launch);
  }

  /** Has the worker freeze at a stage, after that many further steps have passed it. */
  public StreamWorker freezeAt(CrashStage stage, int steps) {
    return freezeAt(stage, steps, () -> {});
  }

  /** The same, but it first runs an action, such as sending a signal to its own process. */
  public StreamWorker freezeAt(CrashStage stage, int steps, Runnable first) {
    freezer.arm(stage, steps, first);
    return this;
  }

  public StreamWorker start() {
    thread.start();
    return this;
  }

  public boolean isFrozen() {
    return freezer.isFrozen();
  }

  public boolean hasEnded() {
    return launch.isDone();
  }

  /** How far this worker knows its input to be committed and confirmed. */
  public StreamPosition position() {
    return watcher.position();
  }

  public void wake() {
    freezer.wake();
  }

  /** Returns once the job's thread has ended. Nothing reaches the store or the sink meanwhile. */
  public void kill() {
    freezer.kill();
    thread.interrupt();
    PolledWait.until("the killed job has ended", () -> !thread.isAlive());
  }

  /** Waits for the end of a launch that was not killed, and throws what the launch threw. */
  public RunResult result() {
    PolledWait.until("the stream has ended", this::hasEnded);
    try {
      return launch.get();
    } catch (ExecutionException | InterruptedException e) {
      throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    kill();
    for (AutoCloseable client : clients) {
      try {
        client.close();
      } catch (Exception e) {
        throw new IllegalStateException("Cannot close a client of a stream's worker.", e);
      }
    }
  }

  @Override
  public <T> T client(Class<T> type, T real) {
    if (real instanceof Producer<?, ?> producer) {
      clients.add(() -> producer.close(Duration.ZERO));
      return watcher.producer(type, real);
    }
    return real;
  }

  @Override
  public <T extends @Nullable Object> T intercept(
      String boundary, boolean once, Optional<String> effect, Callable<T> call) throws Exception {
    freezer.pass();
    return call.call();
  }

  @Override
  public DataSource connection(String name) {
    return connections.get(name);
  }

  @Override
  public void prepare(ProcessBuilder child) {}

  /** The runtime would log the stack of a job's error as a bug. */
  private Job quietWhenKilled(Job job) {
    return run -> {
      try {
        job.run(run);
      } catch (Exception | Error e) {
        if (!freezer.isDead()) {
          throw e;
        }
        throw new JobFailure(FailureClass.TRANSIENT, "The testkit has killed this worker.");
      }
    };
  }
}
