package dev.penstock.testkit.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.testkit.internal.harness.TestThreads;
import dev.penstock.testkit.internal.stream.StreamWorker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Plays one case on topics and tables of its own. */
final class StreamCrashScenario implements AutoCloseable {

  private static final int MAX_BATCHES = 6;

  /** A job that stops by itself at its fault's stage. */
  interface DoomedJob extends AutoCloseable {
    boolean isStruck();

    boolean hasRead(long records);

    void assertRunning();

    void kill();

    void wake();

    int awaitExit();

    @Override
    void close();
  }

  private record DoomedThread(StreamWorker worker) implements DoomedJob {
    @Override
    public boolean isStruck() {
      return worker.isFrozen();
    }

    @Override
    public boolean hasRead(long records) {
      return worker.position().total() == records;
    }

    @Override
    public void assertRunning() {
      StreamCrashScenario.assertRunning(worker);
    }

    @Override
    public void kill() {
      worker.kill();
    }

    @Override
    public void wake() {
      worker.wake();
    }

    @Override
    public int awaitExit() {
      return worker.result().exitCode().value();
    }

    @Override
    public void close() {
      worker.close();
    }
  }

  private final StreamCrashCase crash;
  private final SteppedStore store;
  private final StreamStore streams;
  private final PaymentStream payments;
  private final Path file;
  private final Definition definition;
  private final Map<String, String> variables = new HashMap<>();
  private final List<Runnable> closers = new ArrayList<>();

  StreamCrashScenario(StreamCrashCase crash, SteppedStore store, Path folder) throws IOException {
    this.crash = crash;
    this.store = store;
    streams = RuntimeStore.of(store.client()).streams();
    payments = new PaymentStream(crash.toTables(), crash.seed());
    file = payments.writeDefinition(folder);
    definition = Definition.load(file);
    variables.putAll(store.variables());
    variables.putAll(payments.variables());
    variables.put("PIPELINE_HOME", folder.resolve("home").toString());
    variables.put("OPENLINEAGE_DISABLED", "true");
  }

  static StreamWorker worker(
      ControlPlane store, Map<String, String> variables, Definition definition) {
    List<String> databases =
        variables.containsKey("PIPELINE_CONNECTION_DB") ? List.of("db") : List.of();
    return new StreamWorker(
        store, variables, RunRequest.builder(definition).build(), databases, PaymentStream.job());
  }

  void play() throws IOException {
    List<DoomedJob> frozen = new ArrayList<>();
    for (StreamCrashCase.StreamFault fault : crash.faults()) {
      DoomedJob job = strike(fault);
      if (fault.freezes()) {
        frozen.add(job);
      } else {
        job.kill();
      }
      payments.assertNothingExtra();
      store.outlastLease();
    }
    payments.feed();
    StreamWorker successor = newWorker();
    crash.wakeAt().ifPresent(stage -> successor.freezeAt(stage, 0));
    successor.start();
    if (crash.wakeAt().isPresent()) {
      await(successor, "the successor is at its stage", successor::isFrozen);
      frozen.forEach(DoomedJob::wake);
      assertStale(frozen);
      payments.assertNothingExtra();
      successor.wake();
    } else {
      awaitCaughtUp(successor);
      frozen.forEach(DoomedJob::wake);
      payments.feed();
      assertStale(frozen);
    }
    assertThat(newWorker().start().result().exitCode())
        .as("a rival's exit")
        .isEqualTo(ExitCode.BUSY);
    payments.feed();
    awaitCaughtUp(successor);
    payments.assertComplete(streams);
    assertRunning(successor);
  }

  @Override
  public void close() {
    try (payments) {
      closers.forEach(Runnable::run);
    }
  }

  /** Starts a job, and feeds it until it has reached its fault. */
  private DoomedJob strike(StreamCrashCase.StreamFault fault) throws IOException {
    payments.feed();
    DoomedJob job =
        crash.inChildJvm()
            ? new StreamProcess(file, variables, store.now(), fault)
            : new DoomedThread(
                worker(store.client(), variables, definition)
                    .freezeAt(fault.stage(), fault.steps())
                    .start());
    closers.add(job::close);
    for (int batch = 0; batch < MAX_BATCHES; batch++) {
      TestThreads.await(
          "the job has reached " + fault,
          () -> {
            job.assertRunning();
            return job.isStruck() || job.hasRead(payments.sent());
          });
      if (job.isStruck()) {
        return job;
      }
      payments.feed();
    }
    throw new AssertionError("The job never reached " + fault);
  }

  private static void assertStale(List<DoomedJob> woken) {
    woken.forEach(
        job ->
            assertThat(job.awaitExit()).as("a stale job's exit").isEqualTo(ExitCode.BUSY.value()));
  }

  private StreamWorker newWorker() {
    StreamWorker worker = worker(store.client(), variables, definition);
    closers.add(worker::close);
    return worker;
  }

  private void awaitCaughtUp(StreamWorker worker) {
    await(
        worker, "the successor has caught up", () -> worker.position().total() == payments.sent());
  }

  private static void await(StreamWorker worker, String what, BooleanSupplier condition) {
    TestThreads.await(
        what,
        () -> {
          assertRunning(worker);
          return condition.getAsBoolean();
        });
  }

  private static void assertRunning(StreamWorker worker) {
    if (worker.hasEnded()) {
      throw new AssertionError(
          "The job ended by itself: " + worker.result().summary(),
          worker.result().cause().orElse(null));
    }
  }
}
