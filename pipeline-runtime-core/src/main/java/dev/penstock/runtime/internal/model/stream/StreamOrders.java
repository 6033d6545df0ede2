package dev.penstock.runtime.internal.model.stream;

import java.util.Optional;

/**
 * What people have asked of a stream, and it has yet to carry out.
 *
 * @param waiver set from the moment that a step is blocked
 */
public record StreamOrders(
    Optional<StepWaiver> waiver, Optional<ResetOrder> reset, Optional<StopOrder> stop) {
  public static final StreamOrders NONE =
      new StreamOrders(Optional.empty(), Optional.empty(), Optional.empty());

  /**
   * A reset, which the first step after its approval carries out.
   *
   * @param lostSteps whether the sink has shown later steps than the store knows, as after a
   *     restore
   */
  public record ResetOrder(
      String approvalId, boolean approved, ResetTarget target, boolean lostSteps) {
    public ResetOrder(String approvalId, boolean approved, ResetTarget target) {
      this(approvalId, approved, target, false);
    }

    public ResetOrder withLostSteps() {
      return new ResetOrder(approvalId, approved, target, true);
    }
  }

  /** A request that one run end after its current step. */
  public record StopOrder(String runId, String actor, String reason) {
    public String describe() {
      return "stopped by " + actor + ": " + reason;
    }
  }

  public StreamOrders withWaiver(Optional<StepWaiver> next) {
    return new StreamOrders(next, reset, stop);
  }

  public StreamOrders withReset(Optional<ResetOrder> next) {
    return new StreamOrders(waiver, next, stop);
  }

  public StreamOrders withStop(StopOrder next) {
    return new StreamOrders(waiver, reset, Optional.of(next));
  }

  public Optional<StepWaiver> approvedWaiver() {
    return waiver.filter(StepWaiver::approved);
  }

  public Optional<ResetOrder> approvedReset() {
    return reset.filter(ResetOrder::approved);
  }

  public Optional<StopOrder> stopOf(String runId) {
    return stop.filter(order -> order.runId().equals(runId));
  }

  /** What is left to do once a step has committed. */
  public StreamOrders after(StepSubmission step) {
    return new StreamOrders(
        waiver.flatMap(it -> it.approved() ? it.after(step) : Optional.of(it)),
        reset.filter(it -> !(step.reset() && it.approved())),
        stop);
  }
}
