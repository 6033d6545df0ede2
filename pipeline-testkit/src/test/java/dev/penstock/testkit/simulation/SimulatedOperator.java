package dev.penstock.testkit.simulation;

import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.Assets;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.sandbox.WorkerDeath;
import dev.penstock.testkit.simulation.HistoryStep.Twist;
import dev.penstock.testkit.simulation.StepOutcome.Report;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Takes the steps of one history against the real library. */
final class SimulatedOperator implements AutoCloseable {
  private record Backup(Path file, boolean asFile, boolean renamed) {}

  private final SimulatedHistory history;
  private final SimulationWorkbench bench;
  private final ObservedOutputs outputs;
  private final Map<Integer, String> runIds = new HashMap<>();
  private StoreSite site;
  private StoreSite spare;
  private ControlPlane store;
  private PipelineRuntime runtime;
  private Optional<Backup> backup = Optional.empty();
  private boolean renamed;
  private long now = RulesModel.START;

  SimulatedOperator(SimulatedHistory history, SimulationWorkbench bench, ObservedOutputs outputs) {
    this.history = history;
    this.bench = bench;
    this.outputs = outputs;
    site = bench.sites.get(0);
    spare = bench.sites.get(1);
    store = site.connect("ops");
    runtime = runtime(store);
    if (history.pooled()) {
      resizePool(1);
    }
  }

  void setTime(long epochSecond) {
    now = epochSecond;
    site.setTime(now);
  }

  Report take(HistoryStep step) {
    try {
      return switch (step.action()) {
        case LAUNCH -> launch(step);
        case APPROVE -> approve(step);
        default -> {
          command(step);
          yield new Report(StepOutcome.DONE);
        }
      };
    } catch (PipelineException e) {
      return new Report(StepOutcome.REFUSED, e::getMessage, Optional.empty());
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The folders of the versions that the store says are still there. */
  List<String> keptFolders() {
    return store.assets().list().stream()
        .flatMap(asset -> store.assets().history(asset.name(), 1000).stream())
        .filter(version -> !version.isDeleted())
        .map(Materialization::storageRef)
        .toList();
  }

  @Override
  public void close() {
    store.close();
  }

  private void command(HistoryStep step) throws IOException, SQLException {
    String asset = OutputKind.ASSETS.get(step.stage());
    Assets assets = store.assets();
    Partition day = new Partition("day", LaunchRequest.date(step.request().last()).toString());
    boolean partitioned = history.kind().isPartitioned();
    switch (step.action()) {
      case REJECT -> {
        try (ControlPlane steward = site.connect("steward")) {
          runtime(steward).reject(runIds.get(step.target()), "wrong");
        }
      }
      case TAMPER -> {
        Optional<RunRecord> run = store.runs().find(runIds.get(step.target()));
        if (run.isPresent()) {
          outputs.tamper(run.get().outputs().get(0).storageRef());
        }
      }
      case INVALIDATE -> {
        var unused =
            partitioned
                ? assets.invalidate(asset, day, "wrong")
                : assets.invalidateAll(asset, "wrong");
      }
      case REVALIDATE -> {
        var unused =
            partitioned
                ? assets.revalidate(asset, day, "right")
                : assets.revalidateAll(asset, "right");
      }
      case ANNOTATE -> outputs.annotate("n" + step.stamp());
      case RECOVER -> runtime.recover();
      case BACK_UP -> backup = Optional.of(backUp(step));
      case RESTORE -> restore(backup.orElseThrow(), step.has(Twist.IN_PLACE));
      case DRILL -> drill(backUp(step));
      case ADOPT -> runtime.adopt(AdoptionRequest.of(asset, "restored"));
      case RENAME -> {
        renamed = !renamed;
        assets.transfer(asset, pipeline(0), "renamed");
      }
      case PRUNE -> store.maintenance().prune(Duration.ZERO);
      case PAUSE -> RuntimeStore.of(store).pauses().pause(pipeline(step.stage()), "upkeep");
      case RESUME ->
          RuntimeStore.of(store).pauses().resume(pipeline(step.stage()), Optional.empty(), false);
      case RESIZE_POOL -> resizePool(step.target());
      default -> {}
    }
  }

  private void resizePool(int places) {
    store.policies().apply("pools: {warehouse: " + places + "}", "load");
  }

  private Report launch(HistoryStep step) throws IOException {
    MortalWorker worker = new MortalWorker(step);
    List<Report> inner = new ArrayList<>();
    SimulatedJob job =
        new SimulatedJob(
            history.kind(),
            step,
            worker,
            () -> step.meanwhile().map(this::take).ifPresent(inner::add));
    RunRequest request = request(step);
    if (step.has(Twist.UNMOUNTED)) {
      outputs.unmount();
    }
    StepOutcome outcome;
    Supplier<String> words;
    try {
      RunResult result =
          (step.dies() ? runtime(worker.wayTo(store)) : runtime).execute(request, job);
      outcome = job.runId().isPresent() ? afterJob(result) : withoutJob(result.exitCode());
      words = () -> result.summary() + result.cause().map(cause -> "\n" + cause).orElse("");
    } catch (PipelineException e) {
      outcome = withoutJob(e.exitCode());
      words = e::getMessage;
    } catch (WorkerDeath e) {
      outcome = StepOutcome.CRASHED;
      words = () -> "";
    } finally {
      if (step.has(Twist.UNMOUNTED)) {
        outputs.mount();
      }
    }
    job.runId().ifPresent(id -> runIds.put(step.stamp(), id));
    return new Report(
        worker.hasDied() ? StepOutcome.CRASHED : outcome, words, inner.stream().findFirst());
  }

  private static StepOutcome afterJob(RunResult result) {
    return switch (result.exitCode()) {
      case OK -> StepOutcome.valueOf(result.run().publication().name());
      case BLOCKED -> StepOutcome.BLOCKED;
      case RETRYABLE -> StepOutcome.RETRYABLE;
      default -> StepOutcome.FAILED;
    };
  }

  private static StepOutcome withoutJob(ExitCode code) {
    return switch (code) {
      case OK -> StepOutcome.DONE;
      case FAILED -> StepOutcome.CONFLICT;
      case INVALID -> StepOutcome.REFUSED;
      case BLOCKED, CANCELLED -> StepOutcome.STOPPED;
      case BUSY -> StepOutcome.BUSY;
      case WAITING -> StepOutcome.WAITING;
      case RETRYABLE -> StepOutcome.RETRYABLE;
    };
  }

  private RunRequest request(HistoryStep step) throws IOException {
    LaunchRequest asked = step.request();
    RunRequest.Builder request =
        RunRequest.builder(
            bench.definition(history.definition(pipeline(step.stage()), step.stage())));
    if (asked.isDated()) {
      request.interval(
          new Interval(
              Instant.ofEpochSecond(LaunchRequest.startOf(asked.first())),
              Instant.ofEpochSecond(LaunchRequest.startOf(asked.last() + 1))));
    }
    if (!asked.key().isEmpty()) {
      request.key(asked.key());
    }
    if (asked.hasParameter()) {
      request.parameter("region", "eu");
    }
    if (step.has(Twist.REPROCESS)) {
      request.reprocess("again");
    }
    return request.build();
  }

  private Report approve(HistoryStep step) throws IOException {
    String runId = runIds.get(step.target());
    try (ControlPlane steward = site.connect("steward")) {
      if (step.has(Twist.FROM_AFAR)) {
        approveFromAfar(steward, runId);
        runtime.recover();
      } else {
        runtime(steward).approve(runId, "fine");
      }
    }
    RunRecord run = store.runs().find(runId).orElseThrow();
    StepOutcome outcome =
        switch (run.publication()) {
          case PUBLISHED -> StepOutcome.PUBLISHED;
          case SUPERSEDED -> StepOutcome.SUPERSEDED;
          case VOID -> StepOutcome.FAILED;
          default -> StepOutcome.REFUSED;
        };
    return new Report(
        outcome, () -> "The run is " + run.publication() + ". " + run.failure(), Optional.empty());
  }

  private void approveFromAfar(ControlPlane steward, String runId) throws IOException {
    outputs.unmount();
    try {
      builder(steward).build().approve(runId, "fine");
    } finally {
      outputs.mount();
    }
  }

  private Backup backUp(HistoryStep step) throws SQLException {
    Backup made =
        new Backup(bench.folder.resolve("backup" + step.stamp()), step.has(Twist.AS_FILE), renamed);
    site.backUp(store, made.file(), made.asFile());
    return made;
  }

  /** The definition goes back too, to the name that the backup knows. */
  private void restore(Backup from, boolean inPlace) throws IOException, SQLException {
    store.close();
    if (!inPlace) {
      StoreSite lost = site;
      site = spare;
      spare = lost;
      site.renew();
    }
    site.setTime(now);
    site.restore(from.file(), from.asFile());
    store = site.connect("ops");
    runtime = runtime(store);
    renamed = from.renamed();
  }

  private void drill(Backup from) throws IOException, SQLException {
    spare.renew();
    spare.setTime(now + 300);
    spare.restore(from.file(), from.asFile());
    try (ControlPlane copy = spare.connect("ops")) {
      runtime(copy).recover();
    }
  }

  private String pipeline(int stage) {
    return OutputKind.ASSETS.get(stage) + (renamed ? "-renamed" : "-job");
  }

  private PipelineRuntime runtime(ControlPlane on) {
    return builder(on).connection("warehouse", bench.warehouse.dataSource()).build();
  }

  private PipelineRuntime.Builder builder(ControlPlane on) {
    return PipelineRuntime.builder(on)
        .home(bench.folder.resolve("home"))
        .variables(Map.of())
        .meterRegistry(new CompositeMeterRegistry());
  }
}
