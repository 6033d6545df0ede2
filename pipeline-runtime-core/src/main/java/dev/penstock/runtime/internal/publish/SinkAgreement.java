package dev.penstock.runtime.internal.publish;

import static java.util.stream.Collectors.groupingBy;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.SinkException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Checks that an attempt's sinks hold what the store says they hold. A difference fails the attempt
 * with a conflict. A sink that is set up wrongly, or cannot be read, fails it with that failure's
 * own class.
 */
final class SinkAgreement {
  private final ClaimedAttempt claim;
  private final WorkerPlugins plugins;
  private final MarkerGuard markers;
  private final LocationGuard locations;

  SinkAgreement(ClaimedAttempt claim, RuntimeStore store, WorkerPlugins plugins) {
    this.claim = claim;
    this.plugins = plugins;
    markers = new MarkerGuard(store.upkeep(), plugins);
    locations = new LocationGuard(store.upkeep(), plugins);
  }

  void beforeJob(AssetLayout layout, List<AssetSlot> slots) throws IOException {
    if (!wasReported(layout)) {
      checkSetup(layout);
    }
    failOn(markers.objection(layout, slots, isRebuilding(layout), isPlaced(layout)));
    failOn(markers.rolledBack(layout, slot -> !isRebuilding(layout)));
    // The job may still report an output that was never published, so its folder is not made yet.
    failOn(
        isPlaced(layout)
            ? locations.take(layout, isRebuilding(layout), true)
            : locations.objection(layout, false, false));
  }

  void beforeReadingInputs() throws IOException {
    Map<String, List<PinnedInput>> inputs =
        claim.context().pins().stream()
            .filter(pin -> pin.version().isPresent())
            .collect(groupingBy(PinnedInput::asset));
    for (var input : inputs.entrySet()) {
      try {
        failOn(markers.objectionToInput(input.getKey(), input.getValue()));
      } catch (SinkException e) {
        throw new JobFailure(
            e.failureClass(), "Cannot read %s: %s.".formatted(input.getKey(), e.getMessage()), e);
      }
    }
  }

  void beforeSubmitting(AssetLayout layout) throws IOException {
    failOn(markers.rolledBack(layout, slot -> layout.isIncremental() && !isRebuilding(layout)));
    // Another store, or a copy of this one, may have published there while the job ran.
    failOn(locations.take(layout, isRebuilding(layout), isPlaced(layout)));
  }

  void beforeStaging(AssetLayout layout) throws IOException {
    if (wasReported(layout)) {
      checkSetup(layout);
    }
    failOn(locations.take(layout, isRebuilding(layout), isPlaced(layout)));
  }

  /**
   * Whether the run may replace data that the sink has lost. A missing folder outside the home does
   * not count as lost, since its disk may just not be mounted.
   */
  private boolean isRebuilding(AssetLayout layout) {
    return claim.context().reason() == Reason.REPROCESSING
        && (!layout.isLocalFolder()
            || plugins.has(layout)
            || Path.of(layout.location()).startsWith(claim.site().home()));
  }

  private void checkSetup(AssetLayout layout) throws IOException {
    if (layout.isInPlace()) {
      plugins.inPlaceSink(layout).checkSetup(layout, List.copyOf(claim.launched().layouts()));
    }
  }

  /**
   * Whether the job has reported this output before. Such a job may write the table by itself, and
   * then needs none of the set-up for a publication.
   */
  private boolean wasReported(AssetLayout layout) {
    return claim.launched().reported().contains(layout.asset());
  }

  private boolean isPlaced(AssetLayout layout) {
    return claim.launched().placed().contains(layout.asset());
  }

  private static void failOn(Optional<String> objection) {
    if (objection.isPresent()) {
      throw new JobFailure(FailureClass.CONFLICT, objection.get());
    }
  }
}
