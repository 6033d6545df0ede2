package dev.penstock.controlplane.internal.jdbc.openlineage;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignJobUpdate.KnownJob;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Takes other producers' jobs into the lineage graph. */
public record JdbcForeignJobs(StoreDatabase database) {
  /** A time far ahead would make every later event of its job look late. */
  private static final Duration MAX_AHEAD = Duration.ofDays(1);

  /** How long a run inside one of our attempts may go on starting others. */
  private static final Duration INNER_RUNS_KEPT = Duration.ofDays(7);

  private static final int PRUNED_AT_ONCE = 100;

  /**
   * Whether the event's run is part of one of our attempts, whose edges the graph has already. If
   * so it is remembered, since its own children may name no other ancestor.
   */
  public boolean noteIfInner(ForeignEvent event) {
    Optional<String> runId = event.runId();
    if (runId.isEmpty() || isOurs(runId.get())) {
      return runId.isPresent();
    }
    boolean inner = event.ancestors().stream().anyMatch(this::isOurs);
    if (inner) {
      database.write(tx -> ForeignJobRepository.addInnerRun(tx, runId.get(), INNER_RUNS_KEPT));
    }
    return inner;
  }

  /** Returns whether the graph has changed. It is safe to repeat. */
  public boolean record(ForeignEvent event) {
    ForeignJobUpdate update = ForeignJobUpdate.of(event);
    return database.write(tx -> record(tx, update));
  }

  /** Drops the jobs that have sent nothing since the cut-off. */
  public static void prune(StoreDatabase database, Instant cutoff) {
    for (int dropped = PRUNED_AT_ONCE; dropped == PRUNED_AT_ONCE; ) {
      long start = System.nanoTime();
      dropped = database.write(tx -> pruneSome(tx, cutoff));
      database.makeWay(Duration.ofNanos(System.nanoTime() - start));
    }
  }

  private boolean isOurs(String lineageId) {
    return database.read(tx -> ForeignJobRepository.isOurs(tx, lineageId));
  }

  private static boolean record(StoreTx tx, ForeignJobUpdate update) {
    if (update.event().time().isAfter(EpochMicros.toInstant(tx.now()).plus(MAX_AHEAD))) {
      throw PipelineException.invalid(
          "Cannot take that event: 'eventTime' is more than a day ahead of the store's clock. Check the producer's.");
    }
    Optional<KnownJob> known = ForeignJobRepository.lock(tx, update.jobId());
    if (known.isEmpty() && update.named().isEmpty()) {
      return false;
    }
    KnownJob before = known.orElse(KnownJob.NEW);
    KnownJob after = update.applyTo(before);
    boolean changed = !before.datasets().equals(after.datasets());
    ForeignJobRepository.save(tx, update, before, after, changed);
    if (changed) {
      AuditTrail.change(tx, "lineage.changed", update.jobName(), after.summary());
    }
    return changed;
  }

  private static int pruneSome(StoreTx tx, Instant cutoff) {
    int dropped = ForeignJobRepository.deleteSilent(tx, cutoff, PRUNED_AT_ONCE);
    if (dropped > 0) {
      String what = SafeText.count(dropped, "job") + " of other producers";
      AuditTrail.change(tx, "store.pruned", "store", what + ", not heard of since " + cutoff);
    }
    return dropped;
  }
}
