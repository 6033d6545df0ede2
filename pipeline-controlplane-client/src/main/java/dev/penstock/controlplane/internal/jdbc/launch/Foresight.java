package dev.penstock.controlplane.internal.jdbc.launch;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.scheduling.AssetTriggers;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.List;

/**
 * Asks at once for what the rules are about to read one by one, so that a launch and a report each
 * take three round trips. It decides nothing: where it guesses wrong, they only take longer.
 */
public final class Foresight {
  /** Past this many, the rest of the work dwarfs the round trips. */
  private static final int FEW = 4;

  private Foresight() {}

  /** Locks the key. */
  static void launch(StoreTx tx, RunRecordReader records, PipelineSpec definition, String key) {
    RunRow.latest(tx, key).expect();
    tx.expectNow();
    records.expectToKeep(tx, definition);
    PolicyReview.policy(tx).expect();
    DeploymentRepository.last(tx, definition.pipelineId()).expect();
    definition.outputs().stream()
        .limit(FEW)
        .forEach(output -> AssetRow.query(tx, output.asset()).expect());
  }

  /** Locks the run, and the assets that were submitted. */
  public static void decision(StoreTx tx, AttemptStore.AttemptLease lease, GateSubmission submission) {
    RunRow.locking(tx, lease.runId()).expect();
    List<AssetSlot> slots = submission.versions().stream().map(GateSubmission.SubmittedVersion::slot).toList();
    List<String> assets = slots.stream().map(AssetSlot::asset).distinct().toList();
    tx.lock("asset", assets);
    tx.expectNow();
    if (slots.isEmpty() || slots.size() > FEW) {
      return;
    }
    PolicyReview.policy(tx).expect();
    RunRanking.firstClaim(tx, lease.runId()).expect();
    slots.forEach(slot -> SlotRepository.query(tx, slot).expect());
    for (String asset : assets) {
      AssetRow.query(tx, asset).expect();
      AssetTriggers.readers(tx, asset).expect();
    }
  }
}
