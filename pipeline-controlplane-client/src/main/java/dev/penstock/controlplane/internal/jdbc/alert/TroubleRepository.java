package dev.penstock.controlplane.internal.jdbc.alert;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.spec.AlertOccasion;
import dev.penstock.runtime.internal.spec.NotifyRule;

/**
 * Remembers that a pipeline has failed, been blocked or been late, until it has recovered. It does
 * so only for a definition that tells someone of a recovery. Each trouble is a row of its own,
 * since one row for the pipeline would be a lock that is taken out of order.
 */
public final class TroubleRepository {
  private static final String OPEN =
      "INSERT INTO pipeline_trouble (pipeline_id, reach) VALUES (:id, :reach)";

  /** Of two runs that publish at once, only one gets to delete the rows. */
  private static final String CLOSE =
      """
      DELETE FROM pipeline_trouble WHERE pipeline_id = :id AND reach <= :reach
        AND NOT EXISTS (SELECT 1 FROM pipeline_trouble WHERE pipeline_id = :id AND reach > :reach)
      """;

  private TroubleRepository() {}

  /** A backfill's trouble does not count, since its runs would fail and recover in turn. */
  public static void open(StatementBatch writes, AlertSource source) {
    if (isWatched(source) && source.backfillId().isEmpty()) {
      long end = source.interval().map(it -> EpochMicros.of(it.end())).orElse(0L);
      // Nothing may ever reach a date in the future that was launched by mistake.
      long reach = Math.min(end, writes.tx().now());
      writes.add(OPEN).bind("id", source.spec().pipelineId()).bind("reach", reach);
    }
  }

  /** Ends the trouble, unless it has a later interval than the source. Returns whether it did. */
  public static boolean close(StoreTx tx, AlertSource source) {
    return isWatched(source)
        && tx.update(CLOSE)
                .bind("id", source.spec().pipelineId())
                .bind(
                    "reach",
                    source.interval().map(it -> EpochMicros.of(it.end())).orElse(Long.MAX_VALUE))
                .execute()
            > 0;
  }

  private static boolean isWatched(AlertSource source) {
    return !NotifyRule.channels(source.spec(), AlertOccasion.RECOVERED).isEmpty();
  }
}
