package dev.penstock.runtime.internal.model.stream;

import dev.penstock.runtime.internal.spec.StreamSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * How a stream is doing.
 *
 * @param cause why it has that health, as a clause
 * @param next what an operator can do about that, in sentences; empty if nothing is called for
 * @param runId its latest run
 * @param head the number of its latest confirmed step
 * @param decidedSteps how many steps are neither confirmed nor void
 * @param lag empty while no live job has reported the ends of the inputs
 * @param approvalId the approval of a blocked step or of a reset, if one is still to be decided
 * @param savepoint the path of the latest savepoint of a stream on Flink
 */
public record StreamStatus(
    String pipelineId,
    String owner,
    StreamSpec settings,
    List<String> outputs,
    StreamHealth health,
    String cause,
    String next,
    String runId,
    Optional<Long> head,
    Optional<Instant> headAt,
    int decidedSteps,
    StreamPosition position,
    Optional<Instant> watermark,
    Optional<StreamLag> lag,
    StreamState.StreamTotals totals,
    Optional<String> approvalId,
    Optional<String> savepoint) {

  /** The first that applies wins. */
  public enum StreamHealth {
    /** Somebody stopped, cancelled or paused it. */
    STOPPED,
    /** The gate stopped a step. */
    BLOCKED,
    /** No job holds its lease. */
    DOWN,
    /** Input waits, and nothing has moved for a window. */
    STALLED,
    /** Input has waited longer than {@code max_lag}. */
    LAGGING,
    HEALTHY;

    /** Whether a job holds the lease of a stream with this health. */
    public boolean isHeld() {
      return this == STALLED || this == LAGGING || this == HEALTHY;
    }
  }

  /**
   * How far a stream is behind its input.
   *
   * @param offsets the last stable offsets less the confirmed position
   * @param time how long the oldest unread record has waited, at least
   * @param ends those last stable offsets
   */
  public record StreamLag(long offsets, Duration time, StreamPosition ends) {}
}
