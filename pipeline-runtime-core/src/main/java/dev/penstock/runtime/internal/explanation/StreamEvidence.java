package dev.penstock.runtime.internal.explanation;

import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.stream.StepRange;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The steps of a stream that hold the rows which one run has read, or all of an asset's steps.
 *
 * @param readBy the run that read them; empty if the streamed asset itself is explained
 * @param pin what a batch run pinned; empty if the reader is another stream
 * @param lateAt when the stream first confirmed a further row in the pinned interval
 * @param stretches oldest first
 */
public record StreamEvidence(
    String asset,
    Optional<String> readBy,
    Optional<StreamPin> pin,
    Optional<Instant> lateAt,
    List<StepStretch> stretches) {
  /**
   * Routine steps of one run, or one step that needed an approval.
   *
   * @param rows all that these steps wrote, whatever the time of their events
   * @param approval that of the waiver or the reset
   */
  public record StepStretch(
      ExplanationEntry.ProducingRun run,
      StepRange steps,
      long rows,
      Optional<StoredApproval> approval) {
    /** Such as {@code steps 3 to 9}. */
    public String numbers() {
      return steps.firstStep() == steps.lastStep()
          ? "step " + steps.firstStep()
          : "steps " + steps.firstStep() + " to " + steps.lastStep();
    }
  }
}
