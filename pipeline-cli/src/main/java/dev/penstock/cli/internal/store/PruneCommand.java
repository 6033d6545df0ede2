package dev.penstock.cli.internal.store;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.controlplane.internal.calls.PruneSummary;
import dev.penstock.controlplane.internal.jdbc.maintenance.JdbcMaintenance;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.logs.LogLocations;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.ValueParsers;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.WorkerSite;
import dev.penstock.runtime.store.Deployment;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "prune",
    description =
        "Delete the records and logs of old runs, except the evidence behind what is published.")
public final class PruneCommand extends BaseCommand implements Runnable {
  @Option(
      names = "--older-than",
      paramLabel = "DURATION",
      required = true,
      description = "How long ago a run must have ended, such as P90D or 90d.")
  private String olderThan = "";

  @Option(names = "--dry-run", description = "Count what would go, and delete nothing.")
  private boolean dryRun;

  @Override
  public void run() {
    Duration age = age();
    PruneSummary pruning = prune(age);
    long logs = pruning.logs().orElse(0L);
    print(
        new JsonObject()
            .with("dryRun", dryRun)
            .with("endedBefore", pruning.endedBefore())
            .with("runs", pruning.runs())
            .with("backfills", pruning.backfills())
            .with("keptRuns", pruning.keptRuns())
            .with("logs", logs),
        "%s %s and %s that ended before %s. %s %s, as evidence or still needed.%s"
            .formatted(
                dryRun ? "Would delete" : "Deleted",
                SafeText.count(pruning.runs(), "run"),
                SafeText.count(pruning.backfills(), "backfill"),
                pruning.endedBefore().truncatedTo(ChronoUnit.SECONDS),
                dryRun ? "Would keep" : "Kept",
                SafeText.count(pruning.keptRuns(), "old run"),
                logs == 0
                    ? ""
                    : " %s the logs of %s."
                        .formatted(
                            dryRun ? "Would delete" : "Deleted", SafeText.count(logs, "run"))));
  }

  /** A server deletes the logs that it has. Without one, this deletes those within its reach. */
  private PruneSummary prune(Duration age) {
    if (store().maintenance() instanceof JdbcMaintenance direct) {
      WorkerSite site = session().settings().site();
      LogLocations logs = LogLocations.of(site.home(), site.environment());
      for (Deployment deployment : store().deployments().list()) {
        logs = logs.with((LoadedDefinition) deployment.definition(), site);
      }
      return direct.prune(age, dryRun, logs);
    }
    return (PruneSummary)
        (dryRun ? store().maintenance().planPrune(age) : store().maintenance().prune(age));
  }

  private Duration age() {
    String cannot = "Cannot use --older-than " + SafeText.quote(olderThan) + ": it ";
    // In a lease "6m" means minutes, but here people would mean months.
    if (olderThan.matches("(?i)\\d+ ?m")) {
      throw PipelineException.invalid(
          cannot + "could be minutes or months. Write days as 180d, or minutes as PT6M.");
    }
    try {
      return ValueParsers.period(olderThan);
    } catch (IllegalArgumentException e) {
      throw PipelineException.invalid(cannot + e.getMessage() + ".");
    }
  }
}
