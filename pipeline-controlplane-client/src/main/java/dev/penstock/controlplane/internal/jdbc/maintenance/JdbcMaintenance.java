package dev.penstock.controlplane.internal.jdbc.maintenance;

import dev.penstock.controlplane.internal.calls.PruneSummary;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.export.StoreExporter;
import dev.penstock.controlplane.internal.jdbc.export.StoreImporter;
import dev.penstock.runtime.internal.logs.LogLocations;
import dev.penstock.runtime.store.Maintenance;
import dev.penstock.runtime.store.Pruning;
import dev.penstock.runtime.store.StoreExport;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Prunes, exports and imports a store. */
public record JdbcMaintenance(StoreDatabase database) implements Maintenance {
  @Override
  public Pruning prune(Duration olderThan) {
    return new RunPruner(database, PrunePlan.make(database, olderThan), ids -> {}).prune();
  }

  /** Prunes, and deletes the logs of the runs that go, as well as any logs that have expired. */
  public PruneSummary prune(Duration olderThan, boolean dryRun, LogLocations logs) {
    PrunePlan plan = PrunePlan.make(database, olderThan);
    Set<String> logged = new HashSet<>(logs.expire(Instant.now(), dryRun));
    Pruning result;
    if (dryRun) {
      logged.addAll(logs.prune(plan.runs(), true));
      result = plan.result(plan.runs().size(), plan.backfills().size());
    } else {
      result = new RunPruner(database, plan, ids -> logged.addAll(logs.prune(ids, false))).prune();
    }
    return new PruneSummary(
        result.endedBefore(),
        result.runs(),
        result.backfills(),
        result.keptRuns(),
        Optional.of((long) logged.size()));
  }

  @Override
  public Pruning planPrune(Duration olderThan) {
    PrunePlan plan = PrunePlan.make(database, olderThan);
    return plan.result(plan.runs().size(), plan.backfills().size());
  }

  @Override
  public StoreExport exportTo(Path file) {
    return new StoreExporter(database).export(file);
  }

  @Override
  public StoreExport importFrom(Path file) {
    return importFrom(file, file.toAbsolutePath().toString());
  }

  /** Imports a server's copy of a client's file. Messages call it by the client's name for it. */
  public StoreExport importFrom(Path file, String name) {
    return database.change(
        "import", "store", tx -> new StoreImporter(database, tx, file, name).load());
  }

  /** Exports to a stream, which a server sends to its client. */
  public StoreExport exportTo(OutputStream out) throws IOException {
    return new StoreExporter(database).write(out);
  }
}
