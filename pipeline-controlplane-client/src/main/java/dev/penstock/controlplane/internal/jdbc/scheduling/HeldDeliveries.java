package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.launch.RunSuccession;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import java.util.List;
import java.util.Optional;

/** Gives back to the workers each {@code after_publish} that an invalidation no longer holds up. */
public final class HeldDeliveries {
  private static final String MAYBE_HELD =
      """
      SELECT * FROM pipeline_run r
      WHERE publication = 'PUBLISHED' AND dispatched AND due_at IS NULL AND backfill_id IS NULL
        AND run_id IN (
          SELECT run_id FROM pipeline_version WHERE asset = :asset
          UNION SELECT run_id FROM pipeline_pin WHERE suspect)
        AND NOT EXISTS (
          SELECT 1 FROM pipeline_effect e WHERE e.ledger_id = r.ledger_id AND e.name = :effect)
      """;

  private HeldDeliveries() {}

  /** Each run is looked at in a transaction of its own, to keep the order of locks. */
  public static void release(StoreDatabase database, String revalidatedAsset) {
    List<String> runIds =
        database.read(
            tx ->
                tx
                    .query(MAYBE_HELD)
                    .bind("asset", revalidatedAsset)
                    .bind("effect", EffectLedger.AFTER_PUBLISH)
                    .map((row, context) -> RunRow.read(row))
                    .list()
                    .stream()
                    .filter(run -> RunRepository.definition(tx, run).afterPublish().isPresent())
                    .map(RunRow::runId)
                    .toList());
    for (String runId : runIds) {
      boolean unused =
          database.write(
              tx -> {
                RunRow run = RunRepository.lock(tx, runId);
                boolean owed = RunSuccession.hasWorkLeft(tx, run);
                if (owed) {
                  RunRepository.due(tx, run, Optional.of(tx.now()));
                }
                return owed;
              });
    }
  }
}
