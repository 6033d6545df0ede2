package dev.penstock.cli.internal.store;

import static java.util.Objects.requireNonNull;

import dev.penstock.cli.internal.Main;
import dev.penstock.cli.internal.session.CommandSession;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.spec.ValueParsers;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Pruning;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code pipeline prune}. */
@Command(
    name = "prune",
    description = "Delete the records of old runs, except the evidence behind what is published.")
public final class PruneCommand implements Runnable {
  @ParentCommand private @Nullable Main main;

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
    CommandSession session = requireNonNull(main).session();
    Duration age = age();
    session.withStore(
        store -> {
          Pruning pruning =
              dryRun ? store.maintenance().planPrune(age) : store.maintenance().prune(age);
          session.print(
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
        });
  }

  private Duration age() {
    String cannot = "Cannot use --older-than " + SafeText.quote(olderThan) + ": it ";
    // Here, unlike in a lease, people mean months by it.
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
