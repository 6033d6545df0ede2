package dev.penstock.runtime.internal.model.stream;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * A step whose commit the store has allowed.
 *
 * @param approvalId the approval of the waiver or the reset that it uses
 */
public record DecidedStep(
    StepSubmission submission,
    String runId,
    int attempt,
    Instant decidedAt,
    Optional<String> approvalId) {
  public long number() {
    return submission.number();
  }

  public String version() {
    return submission.version();
  }

  /** The marker that a sink commits together with this step's rows. */
  public StepMarker marker(String storeId, Map<String, OffsetRanges> written) {
    return new StepMarker(storeId, number(), version(), submission.position(), written);
  }
}
