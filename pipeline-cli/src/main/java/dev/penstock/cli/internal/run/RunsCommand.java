package dev.penstock.cli.internal.run;

import dev.penstock.cli.internal.governance.ApprovalText;
import dev.penstock.cli.internal.launch.SparkOptions;
import dev.penstock.cli.internal.launch.StoredRunLauncher;
import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.launch.RunSummary;
import dev.penstock.runtime.internal.logs.LaunchLog;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.cost.PricedUsage;
import dev.penstock.runtime.internal.model.run.StoredAttempt;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.CostViews;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.RunRecord;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "runs",
    description = "List, inspect, cancel, retry, approve and reject runs.",
    subcommands = RunLogsCommand.class)
public final class RunsCommand extends BaseCommand {

  @Command(name = "list", description = "List the latest runs.")
  void list(
      @Option(names = "--pipeline", paramLabel = "NAME", description = "Only this pipeline's.")
          Optional<String> pipeline,
      @Option(names = "--limit", paramLabel = "N", defaultValue = "20", description = DEFAULT)
          int limit) {
    List<RunRecord> runs =
        pipeline
            .map(id -> store().runs().list(id, limit))
            .orElseGet(() -> store().runs().list(limit));
    String none = pipeline.map(id -> "No runs of '" + id + "'.").orElse("No runs.");
    print(runs.stream().map(RunViews::run).toList(), table(runs).render(none, limit));
  }

  @Command(name = "show", description = "Show a run, with its attempts.")
  void show(@Parameters(paramLabel = "ID", description = "The run's id.") String id) {
    RunRecord run = find(store(), id);
    boolean logged =
        !session().isJson()
            && new RunLogs(store(), session().settings(), run).isExpected(run.attempts().size());
    PricedUsage used = store().costs().ofRun(id);
    String usage = run.attempts().isEmpty() ? "" : "\n  Used     " + CostViews.describe(used);
    print(
        RunViews.run(run).with("usage", CostViews.usage(used)),
        summary(run) + (logged ? LaunchLog.pointer(id) : "") + usage + attempts(run));
  }

  @Command(name = "cancel", description = "Cancel a run at once; it publishes nothing.")
  void cancel(
      @Parameters(paramLabel = "ID", description = "The run's id.") String id,
      @Option(names = "--reason", paramLabel = "TEXT", defaultValue = NO_REASON, description = WHY)
          String reason) {
    print(store().runs().cancel(id, reason));
  }

  @Command(
      name = "retry",
      description =
          "Open a new run for one that failed, was cancelled or was blocked. A worker takes it if its pipeline is deployed; otherwise the next launch runs it.")
  void retry(
      @Parameters(paramLabel = "ID", description = "The run's id.") String id,
      @Option(names = "--reason", paramLabel = "TEXT", defaultValue = NO_REASON, description = WHY)
          String reason) {
    print(store().runs().retry(id, reason));
  }

  @Command(
      name = "approve",
      description =
          "Publish a blocked run as it is, let a stream's blocked step through, or let a waiting run start.")
  void approve(
      @Parameters(paramLabel = "ID", description = "The run's id.") String id,
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
          String reason) {
    decide(id, runtime -> runtime.approve(id, reason));
  }

  @Command(name = "reject", description = "Refuse to approve a blocked or waiting run.")
  void reject(
      @Parameters(paramLabel = "ID", description = "The run's id.") String id,
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
          String reason) {
    decide(id, runtime -> runtime.reject(id, reason));
  }

  @Command(name = "launch", description = "Launch a stored run, with the definition that it keeps.")
  int launch(
      @Parameters(paramLabel = "ID", description = "The run's id.") String id,
      @Mixin SparkOptions spark)
      throws IOException, InterruptedException {
    LaunchableRun run = store().dispatch().order(id);
    try (ShutdownHook hook = new ShutdownHook(() -> {})) {
      StoredRunLauncher launcher =
          new StoredRunLauncher(session(), store(), spark.settingsFor(run.definition()));
      int status = session().print(launcher.launch(run));
      if (ShutdownHook.isShuttingDown()) {
        Runtime.getRuntime().halt(status);
      }
      return status;
    }
  }

  static RunRecord find(RuntimeStore store, String id) {
    return store
        .runs()
        .find(id)
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot find the run '%s' in this store. 'pipeline runs list' shows those that it has."
                        .formatted(id)));
  }

  static TextTable table(List<RunRecord> runs) {
    TextTable table =
        new TextTable(
            "RUN", "PIPELINE", "COVERS", "STATUS", "PUBLICATION", "QUALITY", "ATTEMPT", "OPENED");
    for (RunRecord run : runs) {
      table.add(
          run.runId(),
          run.context().pipelineId(),
          RunSummary.covers(run.context()),
          run.status(),
          run.publication(),
          run.outputs().isEmpty() ? "" : run.quality(),
          run.context().attempt(),
          run.openedAt());
    }
    return table;
  }

  private String summary(RunRecord run) {
    return RunSummary.of(run, store().dispatch().order(run.runId()).definition().spec().isStream());
  }

  private void print(RunRecord run) {
    print(RunViews.run(run), summary(run) + attempts(run));
  }

  private void decide(String id, Function<PipelineRuntime, Approval> decision) {
    // Refuses an id that is not a run's, before anything is decided under it.
    LaunchableRun unused = store().dispatch().order(id);
    Approval approval = decision.apply(runtime());
    RunRecord run = store().dispatch().order(id).run();
    print(RunViews.run(run), summary(run) + "\n\n" + ApprovalText.outcome(approval, store()));
  }

  private static String attempts(RunRecord run) {
    TextTable table =
        new TextTable("ATTEMPT", "OUTCOME", "WORKER", "LAUNCHER", "STARTED", "ENDED", "FAILURE");
    for (Attempt attempt : run.attempts()) {
      table.add(
          attempt.number(),
          attempt.outcome(),
          attempt.worker(),
          ((StoredAttempt) attempt)
              .origin()
              .launcher()
              .map(LaunchOrigin.ExternalLauncher::describe),
          attempt.startedAt(),
          attempt.endedAt(),
          attempt.failure().map(f -> f.failureClass() + ": " + SafeText.shorten(f.message(), 100)));
    }
    return run.attempts().isEmpty() ? "" : "\n\n" + table.render("");
  }
}
