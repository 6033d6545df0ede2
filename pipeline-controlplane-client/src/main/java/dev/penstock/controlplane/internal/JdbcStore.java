package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Database;
import dev.penstock.controlplane.internal.db.Schema;
import dev.penstock.runtime.internal.protocol.Consent;
import dev.penstock.runtime.internal.protocol.Dispatch;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.protocol.Outbox;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.protocol.Workers;
import dev.penstock.runtime.store.Approvals;
import dev.penstock.runtime.store.Assets;
import dev.penstock.runtime.store.Audit;
import dev.penstock.runtime.store.Backfills;
import dev.penstock.runtime.store.Deployments;
import dev.penstock.runtime.store.Effects;
import dev.penstock.runtime.store.Maintenance;
import dev.penstock.runtime.store.Policies;
import dev.penstock.runtime.store.Runs;
import java.util.List;
import java.util.Optional;

/** The {@link Store} over one database. */
public final class JdbcStore implements Store {
  private final Database database;
  private final RunRecords records = new RunRecords();

  private JdbcStore(Database database) {
    this.database = database;
  }

  /** Takes the database over, and closes it if it cannot be used. */
  public static JdbcStore open(Database database, Optional<String> environment) {
    try {
      Schema.CURRENT.open(database, environment);
      return new JdbcStore(database);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  @Override
  public Runs runs() {
    return new JdbcRuns(database, records);
  }

  @Override
  public Assets assets() {
    return new JdbcAssets(database, records);
  }

  @Override
  public Effects effects() {
    return new JdbcEffects(database);
  }

  @Override
  public EffectLedger ledger() {
    return new JdbcEffectLedger(database, records);
  }

  @Override
  public Audit audit() {
    return new JdbcAudit(database, List.of());
  }

  @Override
  public Deployments definitions() {
    return new JdbcDeployments(database, records);
  }

  @Override
  public Policies policies() {
    return new JdbcPolicies(database);
  }

  @Override
  public Approvals approvals() {
    return new JdbcApprovals(database);
  }

  @Override
  public Backfills backfills() {
    return new JdbcBackfills(database, records);
  }

  @Override
  public Dispatch dispatch() {
    return new JdbcDispatch(database, records);
  }

  @Override
  public Consent consent() {
    return new JdbcConsent(database, records);
  }

  @Override
  public Workers workers() {
    return new JdbcWorkers(database, records);
  }

  @Override
  public Upkeep upkeep() {
    return new JdbcUpkeep(database, records);
  }

  @Override
  public Outbox outbox() {
    return new JdbcOutbox(database, records);
  }

  @Override
  public Maintenance maintenance() {
    return new JdbcMaintenance(database, records);
  }

  @Override
  public void close() {
    database.close();
  }
}
