package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.cost.MeasuredUsage;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.store.RunStatus;
import java.time.Duration;

/** Writes a worker's heartbeat, which extends its lease and records how far its job has got. */
public final class HeartbeatRepository {
  private static final String RENEW =
      """
      UPDATE pipeline_run SET lease_until = :until, progress = :progress, dead_letters = :deadLetters
      WHERE run_id = :runId AND attempt = :attempt AND status = 'RUNNING'
      """;
  private static final String TOUCH =
      """
      UPDATE pipeline_attempt SET touched = :touched
      WHERE run_id = :runId AND attempt = :attempt AND touched <> :touched
      """;

  private static final String SAVE_USAGE =
      """
  UPDATE pipeline_attempt SET cpu_millis = :cpu, bytes_written = :bytes, rows_written = :rows, figures = :figures
  WHERE run_id = :runId AND attempt = :attempt
  """;

  private HeartbeatRepository() {}

  /**
   * Locks the run before it reads the clock, so that a long wait cannot leave the lease expired.
   */
  public static AttemptStore.LeaseRenewal renew(
      StoreTx tx, AttemptStore.AttemptLease lease, AttemptProgress soFar) {
    RunRow run = RunRepository.lock(tx, lease.runId());
    if (run.isHeldBy(lease) && extend(tx, run, soFar)) {
      soFar.usage().ifPresent(usage -> tx.inBatch(writes -> saveUsage(writes, lease, usage)));
      return AttemptStore.LeaseRenewal.HELD;
    }
    return run.status() == RunStatus.CANCELLED
        ? AttemptStore.LeaseRenewal.CANCELLED
        : AttemptStore.LeaseRenewal.LOST;
  }

  /** Returns false if the run's attempt is no longer the running one. */
  public static boolean extend(StoreTx tx, RunRow run, AttemptProgress tally) {
    Duration length = RunRepository.definition(tx, run).limits().lease();
    boolean held =
        tx.update(RENEW)
                .bind("until", tx.now() + EpochMicros.of(length))
                .bind("progress", JsonCodec.write(tally.progress()))
                .bind("deadLetters", tally.deadLetters())
                .bind("runId", run.runId())
                .bind("attempt", run.attempt())
                .execute()
            == 1;
    if (held && !tally.touched().isEmpty()) {
      tx.update(TOUCH)
          .bind("touched", JsonCodec.write(tally.touched()))
          .bind("runId", run.runId())
          .bind("attempt", run.attempt())
          .execute();
    }
    return held;
  }

  /** Records all that an attempt has used. That also counts if it was cancelled or taken over. */
  public static void saveUsage(
      StatementBatch writes, AttemptStore.AttemptLease lease, MeasuredUsage usage) {
    writes
        .add(SAVE_USAGE)
        .bind("cpu", usage.cpuMillis())
        .bind("bytes", usage.bytes())
        .bind("rows", usage.rows())
        .bind("figures", usage.figures().isEmpty() ? "{}" : JsonCodec.write(usage.figures()))
        .bind("runId", lease.runId())
        .bind("attempt", lease.attempt());
  }
}
