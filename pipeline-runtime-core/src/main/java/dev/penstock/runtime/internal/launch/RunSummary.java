package dev.penstock.runtime.internal.launch;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.OutputAsset;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.attempt.LaunchOutcome;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.run.StartHolds;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.orchestrator.LineageParents;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.time.IntervalText;
import dev.penstock.runtime.internal.view.StreamViews;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Failure;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Describes a run for people: what it covered, what it found and made, and what to do next. */
public final class RunSummary {
  private static final int MAX_OUTPUTS = 8;
  private static final int MAX_CHECKS = 20;

  private final RunRecord run;
  private final boolean stream;
  private final StringBuilder text = new StringBuilder();

  private RunSummary(RunRecord run, boolean stream, String headline) {
    this.run = run;
    this.stream = stream;
    String covers = covers(run.context());
    text.append(run.context().pipelineId()).append(covers.isEmpty() ? "" : " " + covers);
    text.append(": ").append(headline);
  }

  /** The summary of a stored run, with which {@code runs show} begins. */
  public static String of(RunRecord run) {
    return of(run, false);
  }

  /** As {@link #of(RunRecord)}, for a run that may be a stream's. */
  public static String of(RunRecord run, boolean stream) {
    return new RunSummary(run, stream, state(run, stream))
        .body()
        .origin()
        .line("Next", next(run, stream))
        .waiver()
        .text
        .toString();
  }

  /**
   * The summary of a launch that went as far as it could.
   *
   * @param finished whether it finished a publication or a delivery that was left to do
   */
  static String ofLaunch(LaunchOutcome outcome, boolean stream, boolean finished) {
    StoredRun run = outcome.run();
    String headline = state(run, stream);
    String next = next(run, stream);
    if (stream && outcome.isTakenOver()) {
      headline =
          "attempt %s was taken over by attempt %s, which goes on from its last committed step"
              .formatted(outcome.attempt(), run.context().attempt());
      next = "See how that one does: pipeline streams show " + run.context().pipelineId();
    } else if (outcome.isTakenOver()) {
      headline =
          "attempt %s was taken over by attempt %s, and its output was discarded"
              .formatted(outcome.attempt(), run.context().attempt());
      next = "See how that one does: pipeline runs show " + run.runId();
    } else if (outcome.obstacle().isPresent()) {
      headline = "not started, since its increments run one at a time";
      next = "Launch it again once run " + outcome.obstacle().get().runId() + " has ended.";
    } else if (!stream && !outcome.executed() && !finished && outcome.exitCode() == ExitCode.OK) {
      headline = "already " + headline + "; nothing to do";
      next = "To run it again, add --reprocess --reason TEXT.";
    }
    return new RunSummary(run, stream, headline).body().line("Next", next).waiver().text.toString();
  }

  /** The summary of a launch that recorded its run, and then failed to publish or deliver it. */
  static String ofTrouble(RunRecord run, boolean stream, String caveat, PipelineException trouble) {
    return new RunSummary(run, stream, state(run, stream) + caveat)
        .body()
        .line("Next", String.valueOf(trouble.getMessage()))
        .text
        .toString();
  }

  /** The day or days that a run covers, else its times; empty if it has no interval. */
  public static String covers(RunContext context) {
    return context.hasInterval() ? IntervalText.of(context.interval(), context.timezone()) : "";
  }

  private static String state(RunRecord run, boolean stream) {
    return StreamRunText.state(run).filter(any -> stream).orElseGet(() -> state(run));
  }

  private static String state(RunRecord run) {
    return switch (run.status()) {
      case WAITING -> waitingState(run);
      case READY -> run.attempts().isEmpty() ? "ready" : "failed, and can be tried again";
      case RUNNING -> "running";
      case FAILED -> "failed";
      case CANCELLED -> run.publication() == Publication.REJECTED ? "rejected" : "cancelled";
      case SUCCEEDED ->
          switch (run.publication()) {
            case NONE -> "done";
            case BLOCKED -> "blocked by the gate";
            case PUBLISHING -> "not yet published";
            case VOID -> "refused by its table";
            case REJECTED -> "rejected";
            case SUPERSEDED -> "superseded by newer output";
            case PUBLISHED ->
                run.quality().compareTo(QualityStatus.PASSED) > 0
                    ? "published as degraded"
                    : "published";
          };
    };
  }

  private static String next(RunRecord run, boolean stream) {
    return StreamRunText.next(run).filter(any -> stream).orElseGet(() -> next(run));
  }

  private static String next(RunRecord run) {
    return switch (run.status()) {
      case WAITING -> nextWhileWaiting(run);
      case READY ->
          run.attempts().isEmpty() && run.context().reason() == Reason.RETRY
              ? "A worker takes it if its pipeline is deployed. Otherwise start its job again, or run: pipeline runs launch "
                  + run.runId()
              : "Launch it to start attempt " + (run.context().attempt() + 1) + ".";
      case RUNNING ->
          "%s holds it. If that worker is gone, a launch after %s takes over. To stop it: pipeline runs cancel %s"
              .formatted(
                  run.attempts().get(run.attempts().size() - 1).worker(),
                  run.leaseExpiresAt().orElseThrow().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1),
                  run.runId());
      case FAILED ->
          run.failure().filter(Failure::isRetryable).isPresent()
              ? "Nothing was published. Launch it again."
              : "Nothing was published. Fix the cause, then launch it again.";
      case CANCELLED -> "To let it be launched again: pipeline runs retry " + run.runId();
      case SUCCEEDED ->
          switch (run.publication()) {
            case NONE, PUBLISHED, SUPERSEDED -> "";
            case BLOCKED ->
                "Readers keep what they had. Fix the data or the contract, then launch it again.";
            case VOID ->
                "Readers keep what they had. Fix the data or the table, then launch it again.";
            case REJECTED -> "To let it be launched again: pipeline runs retry " + run.runId();
            case PUBLISHING -> "Launch it again, or run 'pipeline recover', to finish that.";
          };
    };
  }

  private static String waitingState(RunRecord run) {
    if (StartHolds.isPause(run.waitingFor())) {
      return "waiting, since the pipeline is paused";
    } else if (StartHolds.isPool(run.waitingFor())) {
      return "waiting for its pool";
    }
    return awaitsApproval(run) ? "waiting for approval" : "waiting for inputs";
  }

  private static String nextWhileWaiting(RunRecord run) {
    if (StartHolds.isPause(run.waitingFor())) {
      return "Add --wait, or launch it again after: pipeline resume " + run.context().pipelineId();
    } else if (StartHolds.isPool(run.waitingFor())) {
      return "Launch it again later, or add --wait. To see who holds the places: pipeline pools";
    } else if (awaitsApproval(run)) {
      return "Launch it again after: pipeline runs approve " + run.runId() + " --reason TEXT";
    }
    return run.waitingFor().stream().anyMatch(input -> input.endsWith("invalidated)"))
        ? "Correct what was invalidated, run 'pipeline assets refresh' on it, and launch this again."
        : "Launch it again once they are published, or add --wait.";
  }

  private static boolean awaitsApproval(RunRecord run) {
    return run.decisions().stream()
        .anyMatch(decision -> decision.outcome() == PolicyDecision.Outcome.NEEDS_APPROVAL);
  }

  private RunSummary body() {
    RunContext context = run.context();
    boolean pruned = run.status() == RunStatus.SUCCEEDED && run.attempts().isEmpty();
    String attempt = context.attempt() > 0 ? ", attempt " + context.attempt() : "";
    line("Run", run.runId() + (pruned ? ", whose record has been pruned" : attempt));
    if (context.hasInterval()) {
      line("Covers", context.interval().start() + " up to " + context.interval().end());
    }
    line("Params", pairs(context.parameters()));
    inputs();
    line("Progress", pairs(run.progress()));
    line("State", pairs(run.state()));
    line("Rejected", run.deadLetterFile().orElse(""));
    boolean held = StartHolds.isPause(run.waitingFor()) || StartHolds.isPool(run.waitingFor());
    line(held ? "Awaits" : "Missing", String.join(", ", run.waitingFor()));
    run.failure().ifPresent(f -> line("Failure", f.failureClass() + ": " + f.message()));
    run.decisions().stream()
        .filter(decision -> decision.outcome() != PolicyDecision.Outcome.ALLOWED)
        .forEach(
            decision ->
                line(
                    "Policy",
                    decision.rule()
                        + ": "
                        + decision.message()
                        + decision.approvalId().map(id -> " Approved as " + id + ".").orElse("")));
    checks();
    if (stream) {
      return line(
          "Writes", context.outputAssets().stream().map(OutputAsset::asset).collect(joining(", ")));
    }
    run.outputs().stream().limit(MAX_OUTPUTS).forEach(this::output);
    return more(run.outputs().size() - MAX_OUTPUTS);
  }

  private RunSummary waiver() {
    return line(
        "",
        !stream && run.publication() == Publication.BLOCKED && run.approvalId().isPresent()
            ? "To publish it as it is: pipeline runs approve " + run.runId() + " --reason TEXT"
            : "");
  }

  private RunSummary origin() {
    LaunchOrigin origin = ((DefaultRunContext) run.context()).origin();
    line("Launcher", origin.launcher().map(LaunchOrigin.ExternalLauncher::describe).orElse(""));
    line("Parent", origin.parent().map(LineageParents::id).orElse(""));
    return line("Sources", pairs(origin.sources()));
  }

  private static String pairs(Map<String, ?> values) {
    return SafeText.shorten(
        values.entrySet().stream().map(Object::toString).collect(joining(", ")), 300);
  }

  private void inputs() {
    ((DefaultRunContext) run.context())
        .pins().stream()
            .collect(groupingBy(PinnedInput::asset, LinkedHashMap::new, Collectors.toList()))
            .forEach(
                (asset, pins) ->
                    line("Input", stream ? asset : asset + pinned(pins) + deleted(pins)));
  }

  private static String deleted(List<PinnedInput> pins) {
    long count = pins.stream().filter(PinnedInput::deleted).count();
    return count == 0
        ? ""
        : ", " + (count < pins.size() ? count + " of them " : "") + "since deleted by retention";
  }

  private static String pinned(List<PinnedInput> pins) {
    PinnedInput first = pins.get(0);
    if (first.version().isEmpty()) {
      return " at " + first.storageRef() + " (external, not pinned)";
    }
    return first.partition().isEmpty()
        ? ", version " + first.version().get()
        : " " + AssetSlot.range(pins.stream().map(PinnedInput::slot).toList());
  }

  private void checks() {
    int all = 0;
    List<String> findings = new ArrayList<>();
    List<Materialization> judged = stream ? StreamViews.lastJudged(run) : run.outputs();
    for (Materialization output : judged) {
      all += output.checks().size();
      String where = judged.size() == 1 ? "" : " in " + AssetSlot.of(output);
      output.checks().stream()
          .filter(check -> check.outcome() != CheckOutcome.PASSED)
          .sorted(Comparator.comparing(CheckResult::severity))
          .map(check -> label(check) + " " + check.id() + where + ": " + check.message())
          .forEach(findings::add);
    }
    if (all > 0) {
      line("Checks", (all - findings.size()) + " of " + all + " passed");
      findings.stream().limit(MAX_CHECKS).forEach(finding -> line("", finding));
      more(findings.size() - MAX_CHECKS);
    }
  }

  private static String label(CheckResult check) {
    return check.severity() == Severity.ERROR ? check.outcome().name() : check.severity().name();
  }

  private void output(Materialization output) {
    String size =
        output
            .recordCount()
            .map(rows -> SafeText.count(rows, "row"))
            .orElseGet(() -> SafeText.count(output.fileCount(), "file"));
    String standing =
        switch (output.publication()) {
          case NONE, BLOCKED, VOID, REJECTED -> ", held back";
          case PUBLISHING -> ", pending";
          case SUPERSEDED -> ", not used, since newer output is published";
          case PUBLISHED -> output.isCurrent() ? "" : ", since replaced";
        };
    String deleted =
        output.isDeleted() && output.publication() == Publication.PUBLISHED ? " and deleted" : "";
    String fence = output.isFenced() ? "" : ", written by the job itself (unfenced, ungated)";
    line("Output", AssetSlot.of(output) + ", " + size + standing + fence + deleted);
    if (!output.isDeleted() && output.publication() != Publication.SUPERSEDED) {
      line("", output.storageRef());
    }
  }

  private RunSummary more(int count) {
    return line("", count > 0 ? "and " + count + " more; --json lists all" : "");
  }

  private RunSummary line(String label, String value) {
    if (!value.isEmpty()) {
      text.append("\n  %-8s %s".formatted(label, SafeText.line(value)));
    }
    return this;
  }
}
