package dev.penstock.controlplane.internal.jdbc.maintenance;

import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.export.StoreExporter;
import dev.penstock.controlplane.internal.jdbc.export.StoreImporter;
import dev.penstock.runtime.store.Maintenance;
import dev.penstock.runtime.store.Pruning;
import dev.penstock.runtime.store.StoreExport;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;

/** Prunes, exports and imports a store. */
public record JdbcMaintenance(StoreDatabase database) implements Maintenance {
  @Override
  public Pruning prune(Duration olderThan) {
    return new RunPruner(database, PrunePlan.make(database, olderThan)).prune();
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
