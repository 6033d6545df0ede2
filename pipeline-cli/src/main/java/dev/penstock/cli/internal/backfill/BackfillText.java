package dev.penstock.cli.internal.backfill;

import static java.util.stream.Collectors.joining;

import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.launch.RunSummary;
import dev.penstock.runtime.internal.model.cost.BackfillCost;
import dev.penstock.runtime.internal.model.cost.MoneyAmount;
import dev.penstock.runtime.internal.model.cost.PricedUsage;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.CostViews;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.internal.view.RunViews;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Failure;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.runtime.store.RunRecord;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Prints the state of a backfill, with the runs that need a look. */
final class BackfillText {
  private static final int MAX_RUNS_SHOWN = 20;
  private static final Set<Backfill.Standing> TROUBLED =
      EnumSet.of(Backfill.Standing.WAITING, Backfill.Standing.BLOCKED, Backfill.Standing.FAILED);

  private BackfillText() {}

  static void print(CommandSession session, RuntimeStore store, Backfill backfill) {
    List<RunRecord> troubled =
        backfill.id().isEmpty()
            ? List.of()
            : store.backfills().runs(backfill.id(), TROUBLED, MAX_RUNS_SHOWN);
    StringBuilder text =
        new StringBuilder(
            "%s %s to %s: %s"
                .formatted(backfill.pipelineId(), backfill.from(), backfill.to(), state(backfill)));
    line(text, "Backfill", backfill.id());
    line(text, "Runs", backfill.total() + ": " + counts(backfill));
    line(
        text,
        "Outputs",
        String.join(", ", backfill.outputs())
            + (backfill.id().isEmpty() && ((StoredBackfill) backfill).terms().isolate()
                ? " (isolated)"
                : ""));
    line(text, "Missing", String.join(", ", backfill.missingInputs()));
    cost(text, (StoredBackfill) backfill);
    for (PolicyDecision each : backfill.decisions()) {
      if (each.outcome() != PolicyDecision.Outcome.ALLOWED) {
        String approved = each.approvalId().map(id -> " Approved as " + id + ".").orElse("");
        line(text, "Policy", each.rule() + ": " + each.message() + approved);
      }
    }
    line(text, "Next", next(backfill));
    TextTable table = new TextTable("COVERS", "RUN", "STATUS", "PUBLICATION", "WHY");
    troubled.forEach(
        run ->
            table.add(
                RunSummary.covers(run.context()),
                run.runId(),
                run.status(),
                run.publication(),
                SafeText.shorten(why(run), 100)));
    int more = TROUBLED.stream().mapToInt(backfill::count).sum() - troubled.size();
    session.print(
        GovernanceViews.backfill(backfill)
            .with("troubled", troubled.stream().map(RunViews::run).toList()),
        text
            + (troubled.isEmpty() ? "" : "\n\n" + table.render(""))
            + (more > 0 ? "\nand " + more + " more" : ""));
  }

  /** Counts the intervals in each state, as in "362 published, 3 blocked". */
  static String counts(Backfill backfill) {
    return Stream.of(Backfill.Standing.values())
        .filter(standing -> backfill.count(standing) > 0)
        .map(standing -> backfill.count(standing) + " " + standing.name().toLowerCase(Locale.ROOT))
        .collect(joining(", "));
  }

  /** Words what the intervals that have not started are expected to use. */
  static String estimate(StoredBackfill backfill) {
    BackfillCost cost = backfill.cost().orElseThrow();
    return cost.estimate()
        .map(
            used ->
                "%s, for %s at the average of %s"
                    .formatted(
                        CostViews.describe(used),
                        SafeText.count(used.usage().runs(), "run"),
                        SafeText.count(cost.basis(), "earlier run")))
        .orElse("none, since no run of this pipeline has succeeded yet");
  }

  private static void cost(StringBuilder text, StoredBackfill backfill) {
    BackfillCost cost = backfill.cost().orElseThrow();
    line(text, "Awaits", backfill.waitingFor().orElse(""));
    line(text, "Spent", cost.spent().usage().runs() == 0 ? "" : CostViews.describe(cost.spent()));
    boolean hasMore = StoredBackfill.unstarted(backfill) > 0;
    line(text, "Estimate", hasMore ? estimate(backfill) : "");
    backfill.terms().budget().ifPresent(budget -> line(text, "Budget", budget(budget, cost)));
  }

  private static String budget(BigDecimal budget, BackfillCost cost) {
    if (cost.spent().cost().isEmpty()) {
      return budget + ", which cannot be kept while the policy has no prices";
    }
    MoneyAmount spent = cost.spent().cost().get();
    boolean tooLow =
        cost.estimate()
            .flatMap(PricedUsage::cost)
            .filter(
                rest ->
                    rest.amount().signum() > 0
                        && rest.amount().add(spent.amount()).compareTo(budget) > 0)
            .isPresent();
    return new MoneyAmount(budget, spent.currency())
        + (tooLow ? ", which is too little for all of its runs" : "");
  }

  private static boolean isAtBudget(Backfill backfill) {
    return ((StoredBackfill) backfill).cost().orElseThrow().atBudget();
  }

  private static String state(Backfill backfill) {
    return switch (backfill.status()) {
      case PLANNED -> "planned; nothing was changed";
      case WAITING -> "waiting for approval";
      case OPEN -> isAtBudget(backfill) ? "stopped at its budget" : "not complete";
      case COMPLETE ->
          StoredBackfill.unpublished(backfill) == 0
              ? "complete"
              : "ended, with " + StoredBackfill.unpublished(backfill) + " not published";
      case CANCELLED -> "cancelled";
      case REJECTED -> "rejected";
    };
  }

  private static String next(Backfill backfill) {
    String resume = "pipeline backfills resume " + backfill.id();
    return switch (backfill.status()) {
      case PLANNED ->
          backfill.decisions().stream()
                  .anyMatch(each -> each.outcome() == PolicyDecision.Outcome.NEEDS_APPROVAL)
              ? "Without --dry-run, it asks for an approval."
              : "";
      case WAITING ->
          "Resume it after: pipeline backfills approve " + backfill.id() + " --reason TEXT";
      case OPEN ->
          isAtBudget(backfill)
              ? "To go on with a higher budget: " + resume + " --budget AMOUNT"
              : ((StoredBackfill) backfill).isHeld()
                  ? "To go on: pipeline resume " + backfill.pipelineId() + ", and then " + resume
                  : "To go on: " + resume;
      case COMPLETE ->
          StoredBackfill.unpublished(backfill) > 0
              ? "To run what was not published again: " + resume + " --retry-failed"
              : "";
      case CANCELLED, REJECTED -> "";
    };
  }

  private static String why(RunRecord run) {
    Stream<String> checks =
        run.outputs().stream()
            .flatMap(output -> output.checks().stream())
            .filter(
                check ->
                    check.outcome() != CheckOutcome.PASSED && check.severity() == Severity.ERROR)
            .map(CheckResult::id)
            .distinct();
    return run.failure()
        .map(Failure::message)
        .orElseGet(() -> Stream.concat(run.waitingFor().stream(), checks).collect(joining(", ")));
  }

  private static void line(StringBuilder text, String label, String value) {
    if (!value.isEmpty()) {
      text.append("\n  %-8s %s".formatted(label, SafeText.line(value)));
    }
  }
}
