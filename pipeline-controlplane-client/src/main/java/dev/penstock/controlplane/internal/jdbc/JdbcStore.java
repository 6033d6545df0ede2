package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.calls.ApprovalCalls;
import dev.penstock.controlplane.internal.calls.AssetCalls;
import dev.penstock.controlplane.internal.calls.AuditCalls;
import dev.penstock.controlplane.internal.calls.BackfillCalls;
import dev.penstock.controlplane.internal.calls.DeploymentCalls;
import dev.penstock.controlplane.internal.calls.GreetingCalls;
import dev.penstock.controlplane.internal.calls.RunCalls;
import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.controlplane.internal.jdbc.approval.JdbcApprovals;
import dev.penstock.controlplane.internal.jdbc.audit.JdbcAudit;
import dev.penstock.controlplane.internal.jdbc.backfill.JdbcBackfills;
import dev.penstock.controlplane.internal.jdbc.db.StoreCaller;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.deployment.JdbcDeployments;
import dev.penstock.controlplane.internal.jdbc.effect.JdbcEffectLedger;
import dev.penstock.controlplane.internal.jdbc.effect.JdbcEffects;
import dev.penstock.controlplane.internal.jdbc.maintenance.JdbcMaintenance;
import dev.penstock.controlplane.internal.jdbc.outbox.JdbcOutbox;
import dev.penstock.controlplane.internal.jdbc.policy.JdbcPolicies;
import dev.penstock.controlplane.internal.jdbc.pool.JdbcPools;
import dev.penstock.controlplane.internal.jdbc.token.JdbcTokens;
import dev.penstock.runtime.internal.protocol.AlertStore;
import dev.penstock.runtime.internal.protocol.ApprovalStore;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.CostStore;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.PauseStore;
import dev.penstock.runtime.internal.protocol.PoolStore;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.protocol.TokenStore;
import dev.penstock.runtime.store.Effects;
import dev.penstock.runtime.store.Policies;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** The {@link RuntimeStore} over one database. */
public final class JdbcStore implements StoreCalls {
  private final StoreDatabase database;
  private final Set<String> channels;

  private JdbcStore(StoreDatabase database, Set<String> channels) {
    this.database = database;
    this.channels = channels;
  }

  /** Takes the database over, and closes it if it cannot be used. */
  public static JdbcStore open(StoreDatabase database, Optional<String> environment) {
    try {
      StoreSchema.CURRENT.open(database, environment);
      return new JdbcStore(database, Set.of());
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /** The same store and connections, for someone else. */
  public JdbcStore as(StoreCaller caller) {
    return new JdbcStore(database.as(caller), channels);
  }

  /** The same store and connections, in which a lease counts as run out only while that holds. */
  public JdbcStore takingOverWhile(BooleanSupplier allowed) {
    return new JdbcStore(database.takingOverWhile(allowed), channels);
  }

  /** The same store on a {@linkplain StoreDatabase#lane lane} of its database. */
  public JdbcStore on(StoreDatabase lane) {
    return new JdbcStore(lane, channels);
  }

  /** The same store and connections, in a server that has the channels of these names. */
  public JdbcStore withChannels(Set<String> names) {
    return new JdbcStore(database, Set.copyOf(names));
  }

  @Override
  public GreetingCalls greeting() {
    StoreCaller caller = database.caller();
    return (environment, format) -> {
      StoreSchema.admitClient(database, format.orElse(1));
      return new GreetingCalls.ServerGreeting(
          database.read(StoreSchema::storeId),
          StoreSchema.CURRENT.serve(
              database, environment, caller.mayDeploy() && caller.scope().isWholeStore()),
          caller.actor(),
          Optional.of(StoreSchema.CURRENT.scripts().size()));
    };
  }

  @Override
  public TokenStore tokens() {
    return new JdbcTokens(database);
  }

  @Override
  public PauseStore pauses() {
    return new JdbcPauses(database);
  }

  @Override
  public PoolStore pools() {
    return new JdbcPools(database);
  }

  @Override
  public CostStore costs() {
    return new JdbcCosts(database);
  }

  @Override
  public StreamStore streams() {
    return new JdbcStreams(database);
  }

  @Override
  public RunCalls runs() {
    return new JdbcRuns(database);
  }

  @Override
  public AssetCalls assets() {
    return new JdbcAssets(database);
  }

  @Override
  public Effects effects() {
    return new JdbcEffects(database);
  }

  @Override
  public EffectLedger ledger() {
    return new JdbcEffectLedger(database);
  }

  @Override
  public AuditCalls log() {
    return new JdbcAudit(database);
  }

  @Override
  public DeploymentCalls deployments() {
    return new JdbcDeployments(database);
  }

  @Override
  public Policies policies() {
    return new JdbcPolicies(database);
  }

  @Override
  public ApprovalCalls approvals() {
    return new JdbcApprovals(database);
  }

  @Override
  public BackfillCalls backfills() {
    return new JdbcBackfills(database);
  }

  @Override
  public DispatchStore dispatch() {
    return new JdbcDispatch(database);
  }

  @Override
  public ApprovalStore consent() {
    return new JdbcApprovalStore(database);
  }

  @Override
  public AttemptStore workers() {
    return new JdbcWorkers(database);
  }

  @Override
  public PublicationStore upkeep() {
    return new JdbcPublicationStore(database);
  }

  @Override
  public EventOutbox outbox() {
    return new JdbcOutbox(database);
  }

  @Override
  public AlertStore alerts() {
    return new JdbcAlerts(database, channels);
  }

  @Override
  public JdbcMaintenance maintenance() {
    return new JdbcMaintenance(database);
  }

  @Override
  public void close() {
    database.close();
  }

  public StoreDatabase database() {
    return database;
  }
}
