package dev.penstock.cli.internal.store;

import dev.penstock.cli.internal.session.BaseCommand;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.spec.ValueParsers;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Pruning;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "prune",
    description = "Delete the records of old runs, except the evidence behind what is published.")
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
    Pruning pruning =
        dryRun ? store().maintenance().planPrune(age) : store().maintenance().prune(age);
    print(
        new JsonObject()
            .with("dryRun", dryRun)
            .with("endedBefore", pruning.endedBefore())
            .with("runs", pruning.runs())
            .with("backfills", pruning.backfills())
            .with("keptRuns", pruning.keptRuns()),
        "%s %s and %s that ended before %s. %s %s, as evidence or still needed."
            .formatted(
                dryRun ? "Would delete" : "Deleted",
                SafeText.count(pruning.runs(), "run"),
                SafeText.count(pruning.backfills(), "backfill"),
                pruning.endedBefore().truncatedTo(ChronoUnit.SECONDS),
                dryRun ? "Would keep" : "Kept",
                SafeText.count(pruning.keptRuns(), "old run")));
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
