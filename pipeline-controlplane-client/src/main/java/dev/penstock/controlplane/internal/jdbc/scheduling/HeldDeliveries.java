package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.launch.RunSuccession;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import java.util.Optional;

/** Offers workers each {@code after_publish} command that an invalidation no longer holds up. */
public final class HeldDeliveries {
  private HeldDeliveries() {}

  /** Each run gets a transaction of its own, to keep the order of locks. */
  public static void release(StoreDatabase database, String revalidatedAsset) {
    for (RunRow held :
        database.read(tx -> DispatchRepository.undeliveredRuns(tx, revalidatedAsset))) {
      database.update(
          tx -> {
            RunRow run = RunRepository.lock(tx, held.runId());
            if (RunSuccession.hasWorkLeft(tx, run)) {
              RunRepository.due(tx, run, Optional.of(tx.now()));
            }
          });
    }
  }
}
