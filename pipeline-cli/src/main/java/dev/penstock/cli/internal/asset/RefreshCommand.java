package dev.penstock.cli.internal.asset;

import static java.util.stream.Collectors.joining;

import dev.penstock.cli.internal.launch.SparkOptions;
import dev.penstock.cli.internal.launch.StoredRunLauncher;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.StaleRun;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "refresh",
    description = "Run again what is stale at and downstream of an asset, upstream first.")
final class RefreshCommand extends SingleAssetCommand implements Callable<Integer> {
  /** Exit codes from best to worst. Those that need a person come after those that do not. */
  private static final List<ExitCode> BY_SEVERITY =
      List.of(
          ExitCode.OK,
          ExitCode.WAITING,
          ExitCode.BUSY,
          ExitCode.RETRYABLE,
          ExitCode.CANCELLED,
          ExitCode.BLOCKED,
          ExitCode.INVALID,
          ExitCode.FAILED);

  private enum RefreshOutcome {
    PLANNED("Would refresh"),
    REFRESHED("Refreshed"),
    SKIPPED("Skipped"),
    UNFINISHED("Did not refresh");

    private final String verb;

    RefreshOutcome(String verb) {
      this.verb = verb;
    }
  }

  private record RefreshStep(
      StaleRun stale,
      RefreshOutcome outcome,
      Optional<String> runId,
      ExitCode code,
      String detail) {}

  @Option(names = "--partition", paramLabel = "KEY=VALUE", description = AssetsCommand.PARTITION)
  private Optional<String> partitionText = Optional.empty();

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      description = "Recorded with each run. Default: why it is stale.")
  private Optional<String> reason = Optional.empty();

  @Option(names = "--dry-run", description = "Show what would run, and change nothing.")
  private boolean dryRun;

  @Mixin private final SparkOptions spark = new SparkOptions();

  /** The slots that this refresh has replaced so far, or in a dry run would have replaced. */
  private final Set<AssetSlot> replaced = new HashSet<>();

  @Override
  public Integer call() {
    reason.ifPresent(text -> NameRules.requireText("reason", text));
    StoredRunLauncher launcher = new StoredRunLauncher(session(), store(), spark.settings());
    return StoredRunLauncher.delayingShutdown(ExitCode.RETRYABLE, () -> refresh(launcher).value());
  }

  private ExitCode refresh(StoredRunLauncher launcher) {
    Optional<Partition> partition = partition(partitionText);
    Supplier<List<StaleRun>> staleRuns =
        () ->
            partition
                .map(one -> store().assets().staleRuns(asset, one))
                .orElseGet(() -> store().assets().staleRuns(asset));

    List<RefreshStep> steps = new ArrayList<>();
    for (StaleRun stale : staleRuns.get()) {
      if (ShutdownHook.isShuttingDown() || Thread.currentThread().isInterrupted()) {
        return ExitCode.RETRYABLE;
      }
      RefreshStep step =
          skip(stale).orElseGet(() -> dryRun ? plan(stale) : launch(launcher, stale));
      steps.add(step);
      if (!session().isJson()) {
        System.out.println(
            SafeText.line(step.outcome().verb + " " + outputs(stale) + ": " + step.detail()));
      }
    }
    long done =
        steps.stream()
            .filter(
                step ->
                    step.outcome() == RefreshOutcome.PLANNED
                        || step.outcome() == RefreshOutcome.REFRESHED)
            .count();
    long left = dryRun || steps.isEmpty() ? steps.size() - done : staleRuns.get().size();
    print(
        new JsonObject()
            .with("runs", steps.stream().map(RefreshCommand::view).toList())
            .with("stillStale", left),
        steps.isEmpty()
            ? "Nothing is stale."
            : "%s %s; %s left stale."
                .formatted(
                    dryRun ? "Would refresh" : "Refreshed",
                    SafeText.count(done, "run"),
                    left == 0 ? "none" : left));
    return steps.stream()
        .filter(step -> !dryRun)
        .map(RefreshStep::code)
        .max(Comparator.comparing(BY_SEVERITY::indexOf))
        .orElse(ExitCode.OK);
  }

  private Optional<RefreshStep> skip(StaleRun stale) {
    if (stale.isIncremental()) {
      String why =
          "it is an increment, whose rows would be added twice. Correct them with a new one.";
      return Optional.of(skipped(stale, ExitCode.OK, why));
    }
    for (AssetStatus input : stale.unfitInputs()) {
      if (!replaced.contains(AssetSlot.of(input))) {
        boolean isStale = input.state() != AssetState.INVALID && input.staleBecause().isPresent();
        String why =
            "its input %s is still %s. Replace that first."
                .formatted(AssetSlot.of(input), isStale ? "stale" : "invalid");
        return Optional.of(skipped(stale, ExitCode.WAITING, why));
      }
    }
    return Optional.empty();
  }

  private static RefreshStep skipped(StaleRun stale, ExitCode code, String why) {
    return new RefreshStep(stale, RefreshOutcome.SKIPPED, Optional.empty(), code, why);
  }

  private RefreshStep plan(StaleRun stale) {
    stale.run().outputs().forEach(output -> replaced.add(AssetSlot.of(output)));
    return new RefreshStep(
        stale, RefreshOutcome.PLANNED, Optional.empty(), ExitCode.OK, stale.cause());
  }

  private RefreshStep launch(StoredRunLauncher launcher, StaleRun stale) {
    Optional<String> runId = Optional.empty();
    LaunchReport report;
    try {
      Optional<LaunchableRun> order =
          store().dispatch().refresh(stale.run().runId(), reason.orElse(stale.cause()));
      if (order.isEmpty()) {
        plan(stale);
        return skipped(stale, ExitCode.OK, "it has been replaced meanwhile.");
      }
      runId = Optional.of(order.get().run().runId());
      report = launcher.launch(order.get());
    } catch (PipelineException e) {
      report = LaunchReport.of(e);
    } catch (IOException e) {
      report =
          LaunchReport.of(
              new PipelineException(
                  ExitCode.FAILED, "Cannot start it: " + IoErrors.describe(e) + "."));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      report = LaunchReport.of(new PipelineException(ExitCode.RETRYABLE, "It was interrupted."));
    }
    List<AssetSlot> published =
        runId.flatMap(store().runs()::find).stream()
            .flatMap(run -> run.outputs().stream())
            .filter(Materialization::isCurrent)
            .map(AssetSlot::of)
            .toList();
    replaced.addAll(published);
    return new RefreshStep(
        stale,
        published.isEmpty() ? RefreshOutcome.UNFINISHED : RefreshOutcome.REFRESHED,
        runId,
        report.exitCode(),
        report.exitCode() == ExitCode.OK && !published.isEmpty()
            ? "run " + runId.orElseThrow()
            : report.text().lines().map(String::strip).collect(joining(" ")));
  }

  private static String outputs(StaleRun stale) {
    List<AssetSlot> slots = current(stale).toList();
    return slots.get(0) + (slots.size() == 1 ? "" : " and " + (slots.size() - 1) + " more");
  }

  private static Stream<AssetSlot> current(StaleRun stale) {
    return stale.run().outputs().stream().filter(Materialization::isCurrent).map(AssetSlot::of);
  }

  private static JsonObject view(RefreshStep step) {
    RunRecord run = step.stale().run();
    return new JsonObject()
        .with("staleRunId", run.runId())
        .with("pipelineId", run.context().pipelineId())
        .with(
            "outputs",
            current(step.stale())
                .map(
                    slot ->
                        new JsonObject()
                            .with("asset", slot.asset())
                            .with("partition", slot.partition().map(Partition::toString)))
                .toList())
        .with("cause", step.stale().cause())
        .with("outcome", step.outcome())
        .with("runId", step.runId())
        .with("exitCode", step.code().value())
        .with("detail", step.detail());
  }
}
