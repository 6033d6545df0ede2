package dev.penstock.controlplane.internal.jdbc.maintenance;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.increment.IncrementalRuns;
import dev.penstock.controlplane.internal.jdbc.run.RunRanking;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore.RetiredVersion;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Publication;
import java.util.List;

/** Retires the versions of an asset that its {@code retain} no longer covers and nothing needs. */
public record VersionRetention(StoreDatabase database, String asset) {
  private record RetentionSurvey(
      List<String> blocked, List<Long> unneeded, List<RetiredVersion> retired) {}

  /** Returns every version that has been retired and whose files are not yet deleted. */
  public List<RetiredVersion> retire() {
    // Most launches have nothing to retire, and find that out without taking a lock.
    RetentionSurvey found = database.read(this::survey);
    if (found.blocked().isEmpty() && found.unneeded().isEmpty()) {
      return found.retired();
    }
    found.blocked().forEach(runId -> database.update(tx -> giveUp(tx, runId)));
    return database.write(
        tx -> {
          tx.lock("asset", List.of(asset));
          RetentionRepository.unneeded(tx, asset).forEach(id -> RetentionRepository.retire(tx, id));
          return RetentionRepository.retired(tx, asset);
        });
  }

  private RetentionSurvey survey(StoreTx tx) {
    List<String> blocked =
        RetentionRepository.oldBlockedRuns(tx, asset).stream()
            .filter(id -> RunRepository.find(tx, id).filter(run -> isReplaced(tx, run)).isPresent())
            .toList();
    return new RetentionSurvey(
        blocked, RetentionRepository.unneeded(tx, asset), RetentionRepository.retired(tx, asset));
  }

  /** A blocked run is given up only if another has read its rows, since they would be lost. */
  private boolean isReplaced(StoreTx tx, RunRow run) {
    PipelineSpec definition = RunRepository.definition(tx, run);
    boolean sameRows = !definition.isIncremental() || IncrementalRuns.isRepeatable(tx, run);
    if (sameRows && RetentionRepository.hasSucceededSince(tx, run)) {
      return true;
    }
    if (definition.isIncremental()) {
      return IncrementalRuns.wasReadAgain(tx, definition, run);
    }
    RunRanking ranking = IncrementalRuns.ranking(tx, definition, run);
    return run.plan().slots().stream()
        .allMatch(slot -> SlotRepository.find(tx, slot).filter(ranking::isOutrankedBy).isPresent());
  }

  private void giveUp(StoreTx tx, String runId) {
    RunRow run = RunRepository.lock(tx, runId);
    tx.lock("asset", run.plan().layouts().stream().map(AssetLayout::asset).toList());
    if (run.publication() == Publication.BLOCKED && isReplaced(tx, run)) {
      VersionRepository.giveUp(tx, runId, Publication.SUPERSEDED);
      new RunTransitions(tx, run)
          .giveUp("later launches have replaced it, and 'retain' no longer covers it");
    }
  }
}
