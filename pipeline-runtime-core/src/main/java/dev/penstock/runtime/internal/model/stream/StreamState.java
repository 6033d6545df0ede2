package dev.penstock.runtime.internal.model.stream;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that the store keeps of a stream between its steps. It passes from each run to the next.
 *
 * @param nextStep the number of the next step. Void and blocked steps use numbers up too
 * @param head the latest confirmed step
 * @param decided the steps that are neither confirmed nor void, oldest first
 * @param settledBy the name of the attempt that last fenced the sink, and so may submit steps
 * @param formerInputs how far the stream had read the topics that its definition no longer has
 * @param job the id of the job on a cluster that was last let restore its state and start its sinks
 */
public record StreamState(
    long nextStep,
    Optional<DecidedStep> head,
    List<DecidedStep> decided,
    Optional<String> settledBy,
    StreamOrders orders,
    LagHistory lag,
    StreamTotals totals,
    StreamPosition formerInputs,
    Optional<String> job) {
  public static final StreamState NEW =
      new StreamState(
          1,
          Optional.empty(),
          List.of(),
          Optional.empty(),
          StreamOrders.NONE,
          LagHistory.NONE,
          new StreamTotals(0, 0, 0),
          StreamPosition.NONE,
          Optional.empty());

  /** Counts over all confirmed steps. */
  public record StreamTotals(long steps, long read, long letters) {}

  /** The step that the next one follows: the last that was decided, or else the head. */
  public Optional<StepSubmission> latest() {
    return (decided.isEmpty() ? head : Optional.of(decided.get(decided.size() - 1)))
        .map(DecidedStep::submission);
  }

  /** How far the input is read and committed. */
  public StreamPosition position() {
    return head.map(step -> step.submission().position()).orElse(StreamPosition.NONE);
  }

  /** The {@link #position} together with the former inputs, which a rollback may bring back. */
  public StreamPosition resumePosition() {
    return formerInputs.overlaidWith(position());
  }

  public Optional<Instant> watermark() {
    return head.flatMap(step -> step.submission().watermark());
  }

  /** The orders that apply to the next step, once the decided steps have used their part. */
  public StreamOrders ordersForNextStep() {
    StreamOrders left = orders;
    for (DecidedStep step : decided) {
      left = left.after(step);
    }
    return left;
  }

  /** A decided step or the head, by its version. */
  public Optional<DecidedStep> find(String version) {
    return Stream.concat(decided.stream(), head.stream())
        .filter(step -> step.version().equals(version))
        .findFirst();
  }

  public StreamState with(StreamOrders next) {
    return new StreamState(
        nextStep, head, decided, settledBy, next, lag, totals, formerInputs, job);
  }

  public StreamState with(LagHistory next) {
    return new StreamState(
        nextStep, head, decided, settledBy, orders, next, totals, formerInputs, job);
  }

  /** Passes over all numbers up to and including this one. */
  public StreamState skipping(long step) {
    return new StreamState(
        Math.max(nextStep, step + 1),
        head,
        decided,
        settledBy,
        orders,
        lag,
        totals,
        formerInputs,
        job);
  }

  public StreamState deciding(DecidedStep step) {
    List<DecidedStep> more = Stream.concat(decided.stream(), Stream.of(step)).toList();
    return new StreamState(
        step.number() + 1, head, more, settledBy, orders, lag, totals, formerInputs, job);
  }

  /** Makes the oldest decided step the head. */
  public StreamState confirmingOldest(Instant now) {
    StepSubmission step = decided.get(0).submission();
    return new StreamState(
        nextStep,
        Optional.of(decided.get(0)),
        List.copyOf(decided.subList(1, decided.size())),
        settledBy,
        orders.after(decided.get(0)),
        step.position().equals(position()) ? lag : lag.moved(step.position(), now),
        new StreamTotals(
            totals.steps() + 1, totals.read() + step.read(), totals.letters() + step.letters()),
        resumePosition().without(step.position()),
        job);
  }

  /** Drops the decided steps, since a fence has made them void. */
  public StreamState settled(Optional<String> attempt) {
    return new StreamState(
        nextStep,
        head,
        List.of(),
        attempt,
        orders,
        lag,
        totals,
        formerInputs,
        attempt.equals(settledBy) ? job : Optional.empty());
  }

  /** Notes the job that has restored its state, and the decided steps which that state has. */
  public StreamState restoredBy(String restoring, List<DecidedStep> kept) {
    return new StreamState(
        nextStep, head, kept, settledBy, orders, lag, totals, formerInputs, Optional.of(restoring));
  }
}
