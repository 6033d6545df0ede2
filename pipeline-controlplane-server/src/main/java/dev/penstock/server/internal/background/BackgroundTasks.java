package dev.penstock.server.internal.background;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.db.StoreCaller;
import dev.penstock.controlplane.internal.jdbc.token.CallerCredentials;
import dev.penstock.runtime.internal.alert.AlertDelivery;
import dev.penstock.runtime.internal.events.EventDelivery;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.TokenScope;
import dev.penstock.runtime.internal.scheduling.PeriodicTasks;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.server.internal.pool.ConnectionLane;
import io.micrometer.core.instrument.Metrics;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens due runs, recovers, and delivers alerts and lineage in the background. Each step is a
 * guarded change in the store, so any number of servers can do it with no leader. No task starts a
 * program.
 */
public final class BackgroundTasks implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BackgroundTasks.class);
  private static final Duration TICK = Duration.ofSeconds(1);

  private final JdbcStore store;

  private final PeriodicTasks rounds = new PeriodicTasks();

  /** Starts the tasks. The store must come from {@code grace}, and the caller closes it. */
  public BackgroundTasks(JdbcStore shared, WorkerSettings settings, TakeoverGracePeriod grace) {
    store =
        ConnectionLane.BACKGROUND
            .open(shared)
            .as(new StoreCaller(CallerCredentials.SERVER, true, TokenScope.STORE, false));
    DefaultPipelineRuntime engine = DefaultPipelineRuntime.forProcess(store, settings);
    EventDelivery deliveries =
        new EventDelivery(
            store.outbox(), List.of(), settings.environment(), Metrics.globalRegistry);
    if (StoreRetry.briefly(deliveries::subscribe) > 0) {
      rounds.every(TICK, "delivery", deliveries::start);
    }
    rounds.every(TICK, "watch on the store", () -> grace.probe(store));
    rounds.every(TICK, "scheduler", this::schedule);
    rounds.every(TICK, "recovery", this::expire);
    engine.repairSinksWith(rounds);
    new AlertDelivery(store, settings.environment()).watchWith(rounds);
  }

  @Override
  public void close() {
    rounds.close();
    store.close();
  }

  private void schedule() {
    int unused =
        store.dispatch().openDue()
            + store.dispatch().wake(new DispatchStore.RunQueue(Optional.empty(), Set.of(), true));
  }

  private void expire() {
    for (StoredRun run : store.upkeep().endExpiredAttempts()) {
      LOG.warn(
          "Ended attempt {} of run {} of {}: its lease ran out.",
          run.context().attempt(),
          run.runId(),
          run.context().pipelineId());
    }
  }
}
