package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Database;
import dev.penstock.controlplane.internal.db.Exporter;
import dev.penstock.controlplane.internal.db.Importer;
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
  private final Database database;
  private final RunRecords records;

  public JdbcMaintenance(Database database, RunRecords records) {
    this.database = database;
    this.records = records;
  }

  @Override
  public Pruning prune(Duration olderThan) {
    return new Pruner(database, plan(olderThan)).prune();
  }

  @Override
  public Pruning planPrune(Duration olderThan) {
    PrunePlan plan = plan(olderThan);
    return plan.result(plan.runs().size(), plan.backfills().size());
  }

  @Override
  public StoreExport exportTo(Path file) {
    return new Exporter(database).export(file);
  }

  @Override
  public StoreExport importFrom(Path file) {
    return importFrom(file, file.toAbsolutePath().toString());
  }

  /** For a server, which has a copy of the file that its client calls so. */
  public StoreExport importFrom(Path file, String name) {
    return database.change("import", "store", tx -> new Importer(database, tx, file, name).load());
  }

  /** For a server. */
  public StoreExport exportTo(OutputStream out) throws IOException {
    return new Exporter(database).write(out);
  }

  private PrunePlan plan(Duration olderThan) {
    if (olderThan.isNegative()) {
      throw PipelineException.invalid(
          "Cannot prune what is older than " + olderThan + ": give a duration of zero or more.");
    }
    return PrunePlan.make(database, records, olderThan);
  }
}
