package dev.penstock.controlplane.internal.jdbc.maintenance;

import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.export.StoreExporter;
import dev.penstock.controlplane.internal.jdbc.export.StoreImporter;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.store.Maintenance;
import dev.penstock.runtime.store.Pruning;
import dev.penstock.runtime.store.StoreExport;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;

/** {@link Maintenance}. */
public final class JdbcMaintenance implements Maintenance {
  private final StoreDatabase database;

  public JdbcMaintenance(StoreDatabase database) {
    this.database = database;
  }

  @Override
  public Pruning prune(Duration olderThan) {
    return new RunPruner(database, plan(olderThan)).prune();
  }

  @Override
  public Pruning planPrune(Duration olderThan) {
    PrunePlan plan = plan(olderThan);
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

  /** For a server, which has a copy of the file that its client calls so. */
  public StoreExport importFrom(Path file, String name) {
    return database.change("import", "store", tx -> new StoreImporter(database, tx, file, name).load());
  }

  /** For a server. */
  public StoreExport exportTo(OutputStream out) throws IOException {
    return new StoreExporter(database).write(out);
  }

  private PrunePlan plan(Duration olderThan) {
    if (olderThan.isNegative()) {
      throw PipelineException.invalid(
          "Cannot prune what is older than " + olderThan + ": give a duration of zero or more.");
    }
    return PrunePlan.make(database, olderThan);
  }
}
