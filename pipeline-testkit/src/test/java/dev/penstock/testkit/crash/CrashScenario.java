package dev.penstock.testkit.crash;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.PostgresFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Plays one case on a store and a sink of its own, and checks the promise. */
final class CrashScenario implements AutoCloseable {
  private final WorkerJvm jvm;
  private final CrashWorkload workload;
  private final Path folder;
  private final StoreFixture fixture;
  private final SinkFixture sink;
  private final ControlPlane store;
  private final PipelineRuntime runtime;
  private final Map<String, String> workers = new ConcurrentHashMap<>();
  private Instant time = Instant.now();
  private Process victim;

  /** Starts with published output to replace, and rejected output that must never show. */
  CrashScenario(WorkerJvm jvm, CrashWorkload workload, boolean onPostgres, Path folder)
      throws IOException {
    this.jvm = jvm;
    this.workload = workload;
    this.folder = folder;
    fixture = onPostgres ? new PostgresFixture() : new SqliteFixture(folder);
    sink = workload.prepare(folder);
    store = fixture.connect();
    runtime =
        PipelineRuntime.builder(store)
            .home(folder.resolve("home"))
            .variables(sink.variables())
            .build();
    assertThat(launch("base", "base", () -> {}).exitCode()).isEqualTo(ExitCode.OK);
    assertThat(runtime.execute(workload.request(folder, "bad"), workload.badJob(folder)).exitCode())
        .isEqualTo(
            workload.kind() == CrashWorkload.Kind.MERGE ? ExitCode.FAILED : ExitCode.BLOCKED);
  }

  /** Lets a worker run undisturbed, and returns the steps that it went through. */
  List<String> steps() throws IOException, InterruptedException {
    start("none");
    assertThat(victim.waitFor()).as("%s", log()).isZero();
    return Files.readAllLines(folder.resolve("steps"));
  }

  void play(CrashCase crash) throws Exception {
    try (PollingReader reader = new PollingReader(sink)) {
      start(crash.step());
      while (!Files.exists(folder.resolve("frozen"))) {
        assertThat(victim.waitFor(10, MILLISECONDS))
            .as("it ended before its step: %s", log())
            .isFalse();
      }
      Optional<RunRecord> atCrash =
          store.runs().list(3).stream()
              .filter(
                  run ->
                      !run.attempts().isEmpty() && run.attempts().get(0).worker().equals("victim"))
              .findAny();
      boolean running = atCrash.filter(run -> run.status() == RunStatus.RUNNING).isPresent();
      reader.look();
      if (crash.killed()) {
        victim.destroyForcibly().waitFor();
      }
      passTime();

      boolean cancelled = meanwhile(crash, atCrash, reader);
      wake();
      reader.look();
      if (!crash.killed()) {
        assertThat(victim.exitValue()).as("%s", log()).isIn(0, 4, 5, 75);
      }

      // From here on, only what an orchestrator does anyway: it launches again.
      passTime();
      RunResult again = launch("victim", "relaunch", reader::look);
      assertThat(again.exitCode())
          .as("%s", again)
          .isEqualTo(cancelled ? ExitCode.CANCELLED : ExitCode.OK);
      if (crash.rival() == CrashCase.Rival.NEWER_RUN) {
        assertThat(launch("newer", "newer", reader::look).exitCode()).isEqualTo(ExitCode.OK);
      }
      List<String> settled = reader.look();
      assertThat(launch("last", "last", reader::look).exitCode()).isEqualTo(ExitCode.OK);
      reader.look();

      List<String> published = published();
      if (cancelled
          || (running
              && crash.rival() == CrashCase.Rival.TAKEOVER
              && !crash.step().startsWith("inside decide"))) {
        assertThat(published).as("after it lost its run").doesNotContain("victim");
      }
      if (!cancelled && crash.rival() != CrashCase.Rival.NEWER_RUN) {
        assertThat(published).as("base, the crashed run once, and last").hasSize(3);
      }
      if (workload.isIncremental()) {
        reader.assertGrewTo(workload, published.size());
      } else {
        reader.assertReplacedInOrder(workload, published);
        boolean newerWins = crash.rival() == CrashCase.Rival.NEWER_RUN && atCrash.isPresent();
        assertThat(settled)
            .containsExactlyInAnyOrderElementsOf(
                workload.snapshot(newerWins ? "newer" : published.get(published.size() - 2)));
        assertThat(reader.look()).containsExactlyInAnyOrderElementsOf(workload.snapshot("last"));
      }
      // The blocked run's output stays, except in the folder, whose brief retention has passed.
      boolean keepsBlocked =
          workload.kind() != CrashWorkload.Kind.MERGE
              && workload.kind() != CrashWorkload.Kind.DIRECTORY;
      assertThat(sink.unpublished(CrashWorkload.ASSET, store))
          .as("leftovers")
          .isEqualTo(keepsBlocked ? 1 : 0);
      assertThat(runtime.recover()).as("what was left for recovery").isEmpty();
    }
  }

  @Override
  public void close() {
    if (victim != null) {
      victim.destroyForcibly().onExit().join();
    }
    store.close();
    sink.close();
    fixture.close();
  }

  /** Returns whether the run was cancelled. */
  private boolean meanwhile(CrashCase crash, Optional<RunRecord> atCrash, PollingReader reader) {
    if (crash.rival() == CrashCase.Rival.CANCEL) {
      return atCrash.isPresent() && cancel(atCrash.get().runId());
    }
    Runnable halfway =
        () -> {
          if (crash.wakesEarly()) {
            wake();
          }
          reader.look();
        };
    RunResult rival =
        crash.rival() == CrashCase.Rival.TAKEOVER
            ? launch("victim", "successor", halfway)
            : launch("newer", "newer", halfway);
    // A frozen worker may hold the link's lock, or the row of an increment, for a while.
    Set<ExitCode> allowed =
        crash.killed()
            ? Set.of(ExitCode.OK)
            : Set.of(ExitCode.OK, ExitCode.RETRYABLE, ExitCode.BUSY);
    assertThat(rival.exitCode()).as("%s", rival).isIn(allowed);
    reader.look();
    return false;
  }

  private boolean cancel(String runId) {
    try {
      store.runs().cancel(runId, "a test");
      return true;
    } catch (PipelineException e) {
      assertThat(e).hasMessageContaining("it has already ended, as SUCCEEDED");
      return false;
    }
  }

  /** The workers whose output the store says it published, oldest first. */
  private List<String> published() {
    List<String> published = new ArrayList<>();
    for (Materialization version : store.assets().history(CrashWorkload.ASSET, 100)) {
      if (version.publication() == Publication.PUBLISHED) {
        RunRecord run = store.runs().find(version.runId().orElseThrow()).orElseThrow();
        published.add(0, workers.getOrDefault(run.runId() + run.context().attempt(), "victim"));
      }
    }
    return published.stream().distinct().toList();
  }

  private RunResult launch(String key, String worker, Runnable halfway) {
    return runtime.execute(
        workload.request(folder, key),
        run -> {
          workers.put(run.context().runId() + run.context().attempt(), worker);
          workload.job(folder, worker, halfway).run(run);
        });
  }

  private void passTime() {
    time = time.plus(Duration.ofHours(1));
    fixture.setTime(time);
  }

  private void wake() {
    try {
      Files.writeString(folder.resolve("woken"), "");
      if (victim.isAlive()) {
        new ProcessBuilder("sh", "-c", "kill -CONT " + victim.pid()).start().waitFor();
      }
      assertThat(victim.waitFor(3, TimeUnit.MINUTES)).as("it ends once it is woken").isTrue();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void start(String step) throws IOException {
    ProcessBuilder builder =
        jvm.process(
            folder,
            FreezingWorker.class,
            workload.kind().name(),
            folder.toString(),
            step,
            workload.tables().getClass().getName());
    builder.environment().keySet().removeIf(name -> name.startsWith("PIPELINE_"));
    builder.environment().putAll(fixture.variables());
    builder.environment().putAll(sink.variables());
    victim =
        builder.redirectErrorStream(true).redirectOutput(folder.resolve("log").toFile()).start();
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("log"));
  }
}
