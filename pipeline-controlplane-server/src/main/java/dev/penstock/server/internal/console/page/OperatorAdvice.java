package dev.penstock.server.internal.console.page;

import dev.penstock.controlplane.internal.jdbc.alert.AlertRepository;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.alert.ChannelVariables;
import dev.penstock.runtime.internal.model.cost.BackfillCost;
import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.model.stream.StreamAdvice;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.server.internal.console.format.DisplayText;
import dev.penstock.server.internal.console.query.RunPickup;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Explains why something needs a person, and what that person can do.
 *
 * @param command the command to type; empty if the console or waiting is enough
 */
public record OperatorAdvice(List<String> why, String next, String command) {
  private static final int MAX_LINES = 3;

  /** Shortens the causes to what a list can show. */
  public OperatorAdvice {
    List<String> lines =
        new ArrayList<>(
            why.stream().limit(MAX_LINES).map(line -> SafeText.shorten(line, 400)).toList());
    if (why.size() > MAX_LINES) {
      lines.add("And " + DisplayText.number(why.size() - MAX_LINES) + " more.");
    }
    why = List.copyOf(lines);
  }

  /** Returns no advice for a run that is healthy, or that has ended and needs nothing more. */
  static Optional<OperatorAdvice> of(RunRecord run, RunPickup pickup, Instant now) {
    List<String> failure =
        run.failure().stream()
            .map(fault -> DisplayText.of(fault.failureClass()) + ": " + fault.message())
            .toList();
    if (pickup.isStream() && run.publication() == Publication.BLOCKED) {
      return Optional.of(
          ofStream(blockers(run), StreamAdvice.afterBlock(run.runId(), Publication.BLOCKED)));
    }
    if (pickup.isStream() && run.status() == RunStatus.FAILED) {
      return some(
          failure, "The steps that it committed stay. Fix the cause, then launch it again.", "");
    }
    if (run.publication() == Publication.BLOCKED) {
      return some(
          blockers(run),
          run.approvalId().isPresent()
              ? "Readers keep what they had. Approve it as it is, reject it, or fix the data or the contract and launch it again."
              : "Readers keep what they had. Fix the data or the contract, then launch it again.",
          "");
    }
    if (run.publication() == Publication.PUBLISHING) {
      return some(
          List.of("It passed the gate, and its table has yet to be seen to hold it."),
          "If no worker is on it, finish it from a machine that reaches the table:",
          "pipeline recover");
    }
    if (run.publication() == Publication.VOID || run.status() == RunStatus.FAILED) {
      return some(failure, "Nothing was published. Fix the cause, then retry it.", "");
    }
    return switch (run.status()) {
      case WAITING -> Optional.of(ofWaiting(run, pickup));
      case READY -> Optional.of(ofReady(run, pickup, failure));
      case RUNNING ->
          run.leaseExpiresAt()
              .filter(expiry -> !expiry.isAfter(now))
              .map(
                  expiry ->
                      toLaunch(run, pickup, List.of(silence(run, expiry)), "To take it over"));
      case SUCCEEDED, FAILED, CANCELLED -> Optional.empty();
    };
  }

  /** Advises on a run that has ended, but whose follow-up work is still due. */
  static OperatorAdvice ofUnfinished(RunRecord run, RunPickup pickup) {
    return toLaunch(
        run,
        pickup,
        List.of("It has ended, and no worker has done what comes after, such as after_publish."),
        "If no worker serves " + run.context().pipelineId());
  }

  private static OperatorAdvice ofWaiting(RunRecord run, RunPickup pickup) {
    List<String> why =
        run.waitingFor().stream().map(missing -> "It waits for " + missing + ".").toList();
    return switch (pickup.taker()) {
      case WORKER ->
          new OperatorAdvice(
              why, "A worker starts it once it has that. If that will not come, cancel it.", "");
      case BACKFILL -> toResume(run, pickup, why, "No worker will start it. Once it has that");
      case NOBODY ->
          toLaunch(
              run,
              pickup,
              why,
              "No worker will start it. If no launch is waiting with it, then once it has that");
    };
  }

  private static OperatorAdvice ofReady(RunRecord run, RunPickup pickup, List<String> failure) {
    String state =
        switch (pickup.taker()) {
          case WORKER -> "It is queued, and no worker has claimed it yet.";
          case BACKFILL ->
              "No worker will take it, since its backfill has a definition or a variable that was not deployed.";
          case NOBODY ->
              run.context().reason() == Reason.RETRY && run.attempts().isEmpty()
                  ? "No worker will take it, since its pipeline is not deployed, or is deployed with other outputs or variables."
                  : "No worker will take it, since it was launched by hand or is not deployed.";
        };
    List<String> why = Stream.concat(Stream.of(state), failure.stream()).toList();
    return switch (pickup.taker()) {
      case WORKER ->
          toLaunch(run, pickup, why, "If no worker serves " + run.context().pipelineId());
      case BACKFILL -> toResume(run, pickup, why, "If nothing is working through the backfill");
      case NOBODY -> toLaunch(run, pickup, why, "To go on");
    };
  }

  /** The command can launch only a definition that names its program. */
  private static OperatorAdvice toLaunch(
      RunRecord run, RunPickup pickup, List<String> why, String lead) {
    return pickup.hasProgram()
        ? new OperatorAdvice(
            why,
            lead + ", run this where its job is installed:",
            "pipeline runs launch " + run.runId())
        : new OperatorAdvice(
            why,
            lead
                + ", start its job again with the same interval and parameters. Its definition names no program for the pipeline command to launch.",
            "");
  }

  private static OperatorAdvice toResume(
      RunRecord run, RunPickup pickup, List<String> why, String lead) {
    return pickup.hasProgram()
        ? new OperatorAdvice(
            why,
            lead + ", resume the backfill:",
            "pipeline backfills resume " + run.backfillId().orElseThrow())
        : new OperatorAdvice(why, lead + ", resume the backfill from the job that began it.", "");
  }

  static OperatorAdvice of(StreamStatus stream) {
    return ofStream(List.of(DisplayText.capital(stream.cause()) + "."), stream.next());
  }

  /** Sets apart the command with which advice for a stream may end. */
  private static OperatorAdvice ofStream(List<String> why, String next) {
    int colon = next.lastIndexOf(": pipeline ");
    return colon < 0
        ? new OperatorAdvice(why, next, "")
        : new OperatorAdvice(why, next.substring(0, colon + 1), next.substring(colon + 2));
  }

  static OperatorAdvice of(Approval approval) {
    return new OperatorAdvice(
        approval.decisions().stream().map(rule -> rule.rule() + ": " + rule.message()).toList(),
        approval.requestedBy() + " asked for it. Approve it or reject it.",
        "");
  }

  static OperatorAdvice of(PipelinePause pause) {
    return new OperatorAdvice(
        List.of(pause.pausedBy() + " paused it: " + pause.reason()),
        "Nothing of it starts until somebody resumes it.",
        "");
  }

  static OperatorAdvice of(AlertRepository.ChannelBacklog backlog) {
    return backlog
        .lastError()
        .map(
            error ->
                new OperatorAdvice(
                    List.of("The last try failed: " + error + "."),
                    "They are kept, and tried again. This tests the channel, and says what fails:",
                    "pipeline alerts test " + backlog.channel()))
        .orElseGet(
            () ->
                new OperatorAdvice(
                    List.of("No process that knows the channel's address has run."),
                    "Set "
                        + ChannelVariables.variable(backlog.channel())
                        + " for the server, or run this where it is set:",
                    "pipeline alerts send"));
  }

  static OperatorAdvice of(Effect effect) {
    String name = effect.name();
    String word = NameRules.isValid(name) ? name : "'" + name.replace("'", "'\\''") + "'";
    return new OperatorAdvice(
        List.of(
            "It was started, and nobody saw how it ended. It is not repeated until it is settled."),
        "Find out from the other system, then record that, with --landed or --not-landed:",
        "pipeline effects settle " + effect.runId() + " " + word + " --reason TEXT");
  }

  /** Advises on partitions of one asset that are all stale, or all invalid. */
  static OperatorAdvice of(List<AssetStatus> partitions) {
    AssetStatus first = partitions.get(0);
    List<String> why =
        partitions.stream()
            .map(each -> each.partition().map(one -> one.value() + ": ").orElse("") + each.cause())
            .map(DisplayText::capital)
            .toList();
    if (first.state() == AssetState.INVALID) {
      return new OperatorAdvice(
          why,
          "Readers still get it. Launch its run again, or record a new delivery, to correct it.",
          "");
    }
    return first.staleBecause().isPresent()
        ? new OperatorAdvice(
            why,
            "Once its inputs are right, make it again:",
            "pipeline assets refresh " + first.asset() + " --reason TEXT")
        : new OperatorAdvice(why, "See why the scheduled runs of its producer do not publish.", "");
  }

  static OperatorAdvice of(Backfill backfill) {
    String standings =
        Stream.of(Backfill.Standing.values())
            .filter(standing -> backfill.count(standing) > 0)
            .map(
                each ->
                    DisplayText.number(backfill.count(each))
                        + " "
                        + each.name().toLowerCase(Locale.ROOT))
            .collect(Collectors.joining(", "));
    List<String> why =
        List.of("Of " + SafeText.count(backfill.total(), "interval") + ": " + standings + ".");
    if (backfill.status() == Backfill.Status.COMPLETE) {
      return new OperatorAdvice(
          why,
          "Fix the causes, then run again what was not published:",
          "pipeline backfills resume " + backfill.id() + " --retry-failed");
    }
    StoredBackfill stored = (StoredBackfill) backfill;
    String resume = "pipeline backfills resume " + backfill.id();
    if (stored.cost().filter(BackfillCost::atBudget).isPresent()) {
      return new OperatorAdvice(
          why,
          "Its next run would pass its budget. To go on, raise that:",
          resume + " --budget AMOUNT");
    }
    if (stored.waitingFor().isPresent()) {
      return new OperatorAdvice(
          List.of(why.get(0), "It waits for " + stored.waitingFor().get() + "."),
          "Once it has that, if nothing else works on it:",
          resume);
    }
    return backfill.count(Backfill.Standing.RUNNING) > 0
        ? new OperatorAdvice(why, "A worker is on it.", "")
        : new OperatorAdvice(
            why, "None is running at this moment. If nothing else works on it:", resume);
  }

  private static List<String> blockers(RunRecord run) {
    return run.outputs().stream()
        .flatMap(output -> output.checks().stream())
        .filter(
            check -> check.outcome() != CheckOutcome.PASSED && check.severity() == Severity.ERROR)
        .map(check -> check.id() + ": " + check.message())
        .toList();
  }

  private static String silence(RunRecord run, Instant expiry) {
    Attempt last = run.attempts().get(run.attempts().size() - 1);
    return "The lease of attempt %s ran out at %s: %s died, froze or lost the store."
        .formatted(last.number(), DisplayText.time(expiry), last.worker());
  }

  private static Optional<OperatorAdvice> some(List<String> why, String next, String command) {
    return Optional.of(new OperatorAdvice(why, next, command));
  }
}
