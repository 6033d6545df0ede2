package dev.penstock.cli.internal.backfill;

import dev.penstock.cli.internal.launch.SparkOptions;
import dev.penstock.cli.internal.launch.StoredRunLauncher;
import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.cli.internal.terminal.TextTable;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.cost.UsageFigures;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.scheduling.DueRunDispatcher;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.view.GovernanceViews;
import dev.penstock.runtime.store.Backfill;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "backfills", description = "List, inspect, approve, cancel and resume backfills.")
public final class BackfillsCommand extends BaseCommand {
  static final String BUDGET =
      "Start no run that is expected to take its cost past this, in the policy's currency.";
  private static final String ID = "The backfill's id.";

  @Command(name = "list", description = "List the latest backfills.")
  void list(
      @Option(names = "--limit", paramLabel = "N", defaultValue = "20", description = DEFAULT)
          int limit) {
    List<Backfill> all = store().backfills().list(limit);
    TextTable table =
        new TextTable("BACKFILL", "PIPELINE", "FROM", "TO", "STATUS", "INTERVALS", "OPENED", "BY");
    all.forEach(
        each ->
            table.add(
                each.id(),
                each.pipelineId(),
                each.from(),
                each.to(),
                each.status(),
                BackfillText.counts(each),
                each.openedAt(),
                each.requestedBy()));
    print(
        all.stream().map(GovernanceViews::backfill).toList(), table.render("No backfills.", limit));
  }

  @Command(name = "show", description = "Show a backfill, with the runs that need a look.")
  void show(@Parameters(paramLabel = "ID", description = ID) String id) {
    BackfillText.print(session(), store(), find(store(), id));
  }

  @Command(name = "approve", description = "Approve a backfill that waits. 'resume' then runs it.")
  void approve(
      @Parameters(paramLabel = "ID", description = ID) String id,
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
          String reason) {
    change(id, () -> store().consent().approve(id, reason, false));
  }

  @Command(name = "reject", description = "Refuse to approve a backfill that waits.")
  void reject(
      @Parameters(paramLabel = "ID", description = ID) String id,
      @Option(names = "--reason", paramLabel = "TEXT", required = true, description = WHY)
          String reason) {
    change(id, () -> store().consent().reject(id, reason));
  }

  @Command(name = "cancel", description = "Cancel its unfinished runs, and open no more.")
  void cancel(
      @Parameters(paramLabel = "ID", description = ID) String id,
      @Option(names = "--reason", paramLabel = "TEXT", defaultValue = NO_REASON, description = WHY)
          String reason) {
    change(id, () -> store().backfills().cancel(id, reason));
  }

  @Command(name = "resume", description = "Work on a backfill, also beside other workers.")
  int resume(
      @Parameters(paramLabel = "ID", description = ID) String id,
      @Option(
              names = "--retry-failed",
              description = "Also run again what failed, was blocked or was cancelled.")
          boolean retryFailed,
      @Option(names = "--budget", paramLabel = "AMOUNT", description = BUDGET)
          Optional<String> budget,
      @Mixin SparkOptions spark) {
    budget.map(BackfillsCommand::budget).ifPresent(amount -> store().costs().setBudget(id, amount));
    return work(session(), store(), id, retryFailed, spark.settings());
  }

  static BigDecimal budget(String text) {
    try {
      return UsageFigures.parse(text.strip());
    } catch (IllegalArgumentException e) {
      throw PipelineException.invalid(
          "Cannot use the budget %s: it %s. Leave out the currency and any commas."
              .formatted(SafeText.quote(text), e.getMessage()));
    }
  }

  /** Works through a backfill, prints its state afterwards, and returns the exit status. */
  static int work(
      CommandSession session,
      RuntimeStore store,
      String id,
      boolean retryFailed,
      List<String> sparkSettings) {
    if (retryFailed) {
      store.backfills().retry(id);
    }
    StoredBackfill before = (StoredBackfill) find(store, id);
    if (before.status() == Backfill.Status.OPEN) {
      System.err.println("Working on the backfill " + id + ".");
      System.err.println("Estimate: " + BackfillText.estimate(before));
    }
    return StoredRunLauncher.delayingShutdown(
        ExitCode.RETRYABLE,
        () -> {
          Backfill after;
          try (BackfillProgressBar bar =
              new BackfillProgressBar(() -> (StoredBackfill) find(store, id))) {
            DueRunDispatcher dispatcher =
                new DueRunDispatcher(store, new StoredRunLauncher(session, store, sparkSettings));
            after =
                session.alerting(
                    store, Set.of(before.pipelineId()), () -> dispatcher.backfill(id, bar));
          } catch (PipelineException e) {
            throw new PipelineException(
                e.exitCode(),
                e.getMessage()
                    + "\nThe backfill has stopped. To go on: pipeline backfills resume "
                    + id);
          }
          BackfillText.print(session, store, after);
          return exitCode(after).value();
        });
  }

  private static ExitCode exitCode(Backfill backfill) {
    return switch (backfill.status()) {
      case WAITING -> ExitCode.WAITING;
      case CANCELLED -> ExitCode.CANCELLED;
      case REJECTED -> ExitCode.BLOCKED;
      case PLANNED, OPEN, COMPLETE ->
          Stream.of(
                  Map.entry(Backfill.Standing.FAILED, ExitCode.FAILED),
                      Map.entry(Backfill.Standing.BLOCKED, ExitCode.BLOCKED),
                  Map.entry(Backfill.Standing.CANCELLED, ExitCode.CANCELLED),
                      Map.entry(Backfill.Standing.WAITING, ExitCode.WAITING))
              .filter(worst -> backfill.count(worst.getKey()) > 0)
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse(
                  ((StoredBackfill) backfill).isHeld()
                      ? ExitCode.WAITING
                      : backfill.status() == Backfill.Status.OPEN
                          ? ExitCode.RETRYABLE
                          : ExitCode.OK);
    };
  }

  private void change(String id, Supplier<?> change) {
    Object unused = session().alerting(store(), Set.of(find(store(), id).pipelineId()), change);
    show(id);
  }

  private static Backfill find(RuntimeStore store, String id) {
    return store.backfills().find(id).orElseThrow(() -> StoredBackfill.unknown(id));
  }
}
