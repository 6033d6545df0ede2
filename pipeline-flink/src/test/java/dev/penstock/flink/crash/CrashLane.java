package dev.penstock.flink.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.flink.crash.FlinkCrashCase.CrashKind;
import dev.penstock.flink.crash.FlinkCrashCase.JobPhase;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Plays cases one after another on one stream, so the job that has recovered from one crash takes
 * the next. It makes a new stream for a case that needs one, and after a case has failed.
 */
final class CrashLane implements AutoCloseable {
  private static final String LEASE = "6s";

  /** A stale job may also learn that its stop was carried out, or fail in its last savepoint. */
  private static final String END_OF_STOPPING =
      "BUSY .*|OK .* was stopped .*|.*StopWithSavepointStoppingException.*";

  private final Path root;
  private final StreamStore store;
  private final SharedHosts hosts;
  private @Nullable OrderLedger stream;

  /** Where the stream's job runs, if it has one. */
  private @Nullable HostProcess host;

  /** Where an earlier job of the stream is frozen. */
  private @Nullable HostProcess frozen;

  CrashLane(Path root, StreamStore store, SharedHosts hosts) {
    this.root = root;
    this.store = store;
    this.hosts = hosts;
  }

  void play(FlinkCrashCase crash) throws Exception {
    JobPhase phase = crash.phase();
    if (stream == null || phase == JobPhase.NEW) {
      close();
      stream = new OrderLedger(root, store, crash.sink(), LEASE);
      if (phase != JobPhase.NEW) {
        stream.feed();
        launch(Optional.empty());
        catchUp();
      }
    }
    System.out.println("Playing " + crash + " on " + stream.name);
    long written = stream.written();
    approach(phase, crash.stages().get(0));
    try (AutoCloseable load = phase == JobPhase.LOADED ? keepFeeding() : null) {
      for (int i = 0; i < crash.stages().size(); i++) {
        StageEvidence evidence = awaitStage(phase, crash.stages().get(i), written);
        strike(crash.kind(), evidence, crash.stages().stream().skip(i + 1).findFirst());
      }
    }
    if (phase == JobPhase.STOPPING) {
      outlastStop();
    }
    catchUp();
    if (frozen != null) {
      Optional<AttemptStore.AttemptLease> owner = holder();
      wake(phase == JobPhase.STOPPING ? END_OF_STOPPING : "BUSY .*");
      stream.feed();
      catchUp();
      assertThat(holder()).as("the attempt that took over").isPresent().isEqualTo(owner);
    }
    stream.assertComplete();
  }

  /** Ends the job and deletes the stream. */
  @Override
  public void close() throws Exception {
    try (OrderLedger old = stream) {
      if (frozen != null) {
        send(frozen, "cancel", Optional.empty());
        if (hosts.isFrozen()) {
          hosts.arriveAndAwaitAdvance();
        }
      }
      if (host != null && end().isEmpty()) {
        send(host, "cancel", Optional.empty());
        Patience.await("the job is cancelled", () -> end().isPresent());
      }
    } finally {
      stream = null;
      host = null;
      frozen = null;
    }
  }

  private void approach(JobPhase phase, CheckpointStage stage) throws Exception {
    if (phase == JobPhase.NEW) {
      stream.feed();
      launch(Optional.of(stage));
      return;
    }
    send(host, "arm", Optional.of(stage));
    awaitEvent("armed");
    awaitEvent("read " + stream.feed());
    if (phase == JobPhase.SAVING) {
      store.savepoint(stream.name);
    } else if (phase == JobPhase.STOPPING) {
      store.stop(stream.name, "to crash in the stop");
    }
  }

  private StageEvidence awaitStage(JobPhase phase, CheckpointStage stage, long written)
      throws Exception {
    boolean savepoint = phase == JobPhase.SAVING || phase == JobPhase.STOPPING;
    Callable<Boolean> held = () -> host.event(stream.name, "held " + stage).isPresent();
    await("it is held at " + stage, savepoint ? held : checkpointing(held));
    Optional<StepSubmission> step =
        host.event(stream.name, "held " + stage)
            .filter(json -> !json.isEmpty())
            .map(json -> JsonCodec.read(json, StepSubmission.class));
    if (stage == CheckpointStage.ADMITTED) {
      awaitEvent("admitted");
    }
    StageEvidence evidence = new StageEvidence(stream, stage, step, written);
    await("the store and the sinks show " + stage, evidence::isPresent);
    assertThat(step.isPresent() && evidence.taken().kind().isSavepoint())
        .as("the step is a savepoint")
        .isEqualTo(savepoint);
    // This order is on its way when the crash comes.
    stream.feed();
    if (phase == JobPhase.LOADED) {
      await(
          "a later step is decided",
          checkpointing(() -> stream.peek().state().nextStep() > step.orElseThrow().number() + 1));
    }
    stream.assertNothingExtra();
    return evidence;
  }

  /** Crashes the job, and has it recover up to the next stage. */
  private void strike(CrashKind kind, StageEvidence evidence, Optional<CheckpointStage> next)
      throws Exception {
    if (kind == CrashKind.TASK) {
      send(host, "fail", next);
      Patience.await("a task has failed", () -> host.event(stream.name, "failed").isPresent());
      Patience.await(
          "Flink has restarted the job",
          () -> host.event(stream.name, "takeover").or(this::end).isPresent());
      return;
    }
    // A stale job that wakes may change what the sinks show.
    boolean disturbed = frozen != null;
    if (disturbed) {
      wake("BUSY .*");
    }
    hosts.arriveAndAwaitAdvance();
    frozen = kind == CrashKind.FREEZE ? host : null;
    host = null;
    assertThat(disturbed || evidence.isPresent()).as("it has crashed at its stage").isTrue();
    launch(next);
  }

  /** Launches the stream again, once the stop that was ordered is carried out or forgotten. */
  private void outlastStop() throws Exception {
    Patience.await("the stop is over", () -> end().isPresent() || isStopOver());
    Optional<String> end = end();
    if (end.isPresent()) {
      // Flink never restarts a job whose last savepoint is complete.
      assertThat(end.get()).matches("OK .*|.*StopWithSavepointStoppingException.*");
      launch(Optional.empty());
      outlastStop();
    }
  }

  private boolean isStopOver() {
    StreamStore.StreamSnapshot now = stream.peek();
    return now.holder()
        .filter(it -> now.state().orders().stopOf(it.lease().runId()).isEmpty())
        .isPresent();
  }

  /** The frozen job goes on from its stage, and must find that it has lost the stream. */
  private void wake(String end) throws Exception {
    HostProcess stale = frozen;
    send(stale, "release", Optional.empty());
    send(stale, "checkpoint", Optional.empty());
    hosts.arriveAndAwaitAdvance();
    Patience.await("the stale job has ended", () -> stale.event(stream.name, "ended").isPresent());
    frozen = null;

    assertThat(stale.event(stream.name, "ended").orElseThrow())
        .as("the end of the stale job")
        .matches(end);
    stream.assertNothingExtra();
  }

  private AutoCloseable keepFeeding() {
    AtomicBoolean done = new AtomicBoolean();
    FutureTask<Void> feeder =
        new FutureTask<>(
            () -> {
              while (!done.get()) {
                stream.feed();
                Thread.sleep(250);
              }
              return null;
            });
    DaemonThreads.start("feeder", feeder);
    return () -> {
      done.set(true);
      feeder.get();
    };
  }

  private Optional<AttemptStore.AttemptLease> holder() {
    return stream.peek().holder().map(StreamStore.StreamHolder::lease);
  }

  private void launch(Optional<CheckpointStage> stage) throws Exception {
    Patience.await(
        "the lease has run out",
        () -> stream.peek().holder().filter(StreamStore.StreamHolder::live).isEmpty());
    host = hosts.current();
    send(host, "launch", stage);
  }

  private void send(HostProcess to, String verb, Optional<CheckpointStage> stage) {
    to.send(new JobHost.HostCommand(verb, stream.name, stream.sink, stage));
  }

  private Optional<String> end() {
    return host.event(stream.name, "ended");
  }

  private void catchUp() throws Exception {
    await("it has caught up", checkpointing(stream::isCaughtUp));
  }

  /** The same condition, which asks for a checkpoint while it is not met and input waits. */
  private Callable<Boolean> checkpointing(Callable<Boolean> condition) {
    return () -> {
      boolean met = condition.call();
      if (!met && stream.needsCheckpoint()) {
        send(host, "checkpoint", Optional.empty());
      }
      return met;
    };
  }

  private void awaitEvent(String event) throws Exception {
    await("the job says " + event, () -> host.event(stream.name, event).isPresent());
  }

  /** Fails at once if the job ends first. */
  private void await(String what, Callable<Boolean> condition) throws Exception {
    Patience.await(
        what,
        () -> {
          assertThat(end()).as("the job's end, before %s", what).isEmpty();
          return condition.call();
        });
  }
}
