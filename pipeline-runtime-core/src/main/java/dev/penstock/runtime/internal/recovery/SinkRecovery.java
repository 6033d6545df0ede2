package dev.penstock.runtime.internal.recovery;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.internal.publish.OutputPublisher;
import dev.penstock.runtime.internal.publish.SinkHousekeeping;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.store.RunRecord;
import java.util.ArrayList;
import java.util.List;

/**
 * Finishes the publications and the clean-up that workers left undone. Any process may do this at
 * any time.
 */
public final class SinkRecovery {
  private final PublicationStore upkeep;
  private final WorkerPlugins plugins;
  private final List<RunRecord> finished = new ArrayList<>();
  private final List<PipelineException> problems = new ArrayList<>();
  private int links;
  private int deleted;

  public SinkRecovery(PublicationStore upkeep, WorkerPlugins plugins) {
    this.upkeep = upkeep;
    this.plugins = plugins;
  }

  /**
   * Recovers every asset, and ends expired attempts. A publication that this machine cannot reach
   * counts as a problem.
   */
  public RecoveryReport everything() {
    List<RunRecord> expired = List.copyOf(StoreRetry.briefly(upkeep::endExpiredAttempts));
    StoreRetry.briefly(upkeep::publishing).forEach(this::finish);
    // A table whose connection this machine lacks is left to other machines.
    StoreRetry.briefly(upkeep::layouts).stream()
        .filter(plugins::reaches)
        .forEach(layout -> recoverAsset(layout, true));
    return new RecoveryReport(expired, finished, links, deleted, problems);
  }

  /**
   * Recovers only the assets that this machine reaches.
   *
   * @param cleanUp whether to visit every asset for what is dead, which takes far longer
   */
  public RecoveryReport whatIsHere(boolean cleanUp) {
    for (String runId : upkeep.publishing()) {
      if (upkeep.pending(runId).filter(this::isHere).isPresent()) {
        finish(runId);
      }
    }
    (cleanUp ? upkeep.layouts() : upkeep.dirtyLayouts())
        .stream().filter(plugins::has).forEach(layout -> recoverAsset(layout, cleanUp));
    return new RecoveryReport(List.of(), finished, links, deleted, problems);
  }

  private boolean isHere(UnappliedPublication pending) {
    return pending.changes().stream().allMatch(change -> plugins.has(change.layout()));
  }

  private void finish(String runId) {
    try {
      new OutputPublisher(upkeep, plugins).finish(runId).ifPresent(finished::add);
    } catch (PipelineException e) {
      problems.add(e);
    }
  }

  private void recoverAsset(AssetLayout layout, boolean cleanUp) {
    SinkHousekeeping housekeeping = new SinkHousekeeping(upkeep, plugins);
    links += housekeeping.relink(layout, (slot, problem) -> problems.add(problem));
    if (cleanUp) {
      deleted += housekeeping.cleanUp(layout, problems::add);
    }
  }
}
