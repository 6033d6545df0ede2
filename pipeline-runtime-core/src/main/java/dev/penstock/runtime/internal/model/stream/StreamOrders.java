package dev.penstock.runtime.internal.model.stream;

import java.util.Optional;

/**
 * What people have asked of a stream, and it has yet to carry out.
 *
 * @param waiver set from the moment that a step is blocked
 * @param askedReset a reset that waits for its approval, and until then changes nothing
 * @param approvedReset a reset that the next step carries out
 */
public record StreamOrders(
    Optional<StepWaiver> waiver,
    Optional<ResetOrder> askedReset,
    Optional<ResetOrder> approvedReset,
    Optional<StopOrder> stop,
    Optional<SavepointOrder> savepoint) {
  public static final StreamOrders NONE =
      new StreamOrders(
          Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

  /**
   * A move to another place in the input.
   *
   * @param lostSteps whether the sink has shown later steps than the store knows, as after a
   *     restore
   */
  public record ResetOrder(String approvalId, ResetTarget target, boolean lostSteps) {
    public ResetOrder withLostSteps() {
      return new ResetOrder(approvalId, target, true);
    }
  }

  /** A request that one run end after its current step. */
  public record StopOrder(String runId, String actor, String reason) {
    public String describe() {
      return "stopped by " + actor + ": " + reason;
    }
  }

  /** A request that the launcher of one run have Flink take a savepoint. */
  public record SavepointOrder(String runId, String id) {}

  public StreamOrders withSavepoint(SavepointOrder next) {
    return new StreamOrders(waiver, askedReset, approvedReset, stop, Optional.of(next));
  }

  public StreamOrders withWaiver(Optional<StepWaiver> next) {
    return new StreamOrders(next, askedReset, approvedReset, stop, savepoint);
  }

  public StreamOrders withAskedReset(Optional<ResetOrder> next) {
    return new StreamOrders(waiver, next, approvedReset, stop, savepoint);
  }

  public StreamOrders withApprovedReset(ResetOrder next) {
    return new StreamOrders(waiver, askedReset, Optional.of(next), stop, savepoint);
  }

  public StreamOrders withStop(StopOrder next) {
    return new StreamOrders(waiver, askedReset, approvedReset, Optional.of(next), savepoint);
  }

  public Optional<StepWaiver> approvedWaiver() {
    return waiver.filter(StepWaiver::approved);
  }

  public Optional<StopOrder> stopOf(String runId) {
    return stop.filter(order -> order.runId().equals(runId));
  }

  /**
   * What is left to do once a step has committed. A reset that was approved after the step was
   * decided stays.
   */
  public StreamOrders after(DecidedStep step) {
    return new StreamOrders(
        waiver.flatMap(it -> it.approved() ? it.after(step.submission()) : Optional.of(it)),
        askedReset,
        approvedReset.filter(it -> !step.approvalId().equals(Optional.of(it.approvalId()))),
        stop,
        savepoint.filter(
            any ->
                FlinkCheckpoint.of(step.submission())
                    .filter(it -> it.kind().isSavepoint())
                    .isEmpty()));
  }
}
