package dev.penstock.boundary;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.attempt.TestHarness;
import dev.penstock.runtime.internal.text.SecretRedactor;
import io.micrometer.core.instrument.Metrics;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a boundary takes from its run, such as the stop signal, the lease and the meters; or their
 * defaults outside a run.
 */
final class BoundaryScope {
  private final BoundarySettings tuning;
  private final @Nullable RunServices run;
  private final @Nullable TestHarness harness;
  private final CircuitBreaker threshold;
  private final TimeSource ticker;
  private final BoundaryLogIds logIds;
  private final CallMeters meters;

  BoundaryScope(BoundarySettings tuning, @Nullable RunServices run) {
    this(tuning, run, run == null ? null : run.harness());
  }

  private BoundaryScope(
      BoundarySettings tuning, @Nullable RunServices run, @Nullable TestHarness harness) {
    this.tuning = tuning;
    this.harness = harness;
    threshold =
        harness == null
            ? tuning.threshold()
            : harness.own(tuning.threshold(), CircuitBreaker::fresh);
    ticker = harness == null ? tuning.ticker() : TimeSource.skipping(harness);
    this.run = run;
    String name = tuning.name();
    logIds = run == null ? new BoundaryLogIds(name) : new BoundaryLogIds(name, run.context());
    meters =
        new CallMeters(
            tuning
                .meterRegistry()
                .orElse(run == null ? Metrics.globalRegistry : run.meterRegistry()),
            run == null ? "none" : run.context().pipelineId(),
            name);
  }

  /**
   * Attaches the calling thread's test harness, which also applies to a boundary that is in no run.
   */
  BoundaryScope onThisThread() {
    TestHarness lent = run == null ? TestHarness.current() : null;
    return lent == null ? this : new BoundaryScope(tuning, null, lent);
  }

  @Nullable TestHarness harness() {
    return harness;
  }

  CircuitBreaker threshold() {
    return threshold;
  }

  BoundarySettings tuning() {
    return tuning;
  }

  BoundaryLogIds logIds() {
    return logIds;
  }

  CallMeters meters() {
    return meters;
  }

  Optional<RunServices> run() {
    return Optional.ofNullable(run);
  }

  RunServices requireRun(String action) {
    if (run == null) {
      throw PipelineException.invalid(
          "Cannot %s: the boundary %s is not in a run. Use boundary.in(run)."
              .formatted(action, tuning.name()));
    }
    return run;
  }

  boolean isStopped() {
    return Thread.currentThread().isInterrupted() || (run != null && run.isStopped());
  }

  boolean isLeaseInDoubt() {
    return run != null && run.isLeaseInDoubt();
  }

  /**
   * Whether an earlier attempt or run that shares this run's ledger may have made the same calls.
   */
  boolean mayRepeatAnAttempt() {
    return run != null && (run.context().attempt() > 1 || run.context().reason() == Reason.RETRY);
  }

  long now() {
    return ticker.nanos();
  }

  Duration budgetLeft(long startedAt) {
    return tuning.budget().minusNanos(now() - startedAt);
  }

  /** Whether a call that started then may still be tried after this pause. */
  boolean hasTimeFor(Duration pause, long startedAt) {
    return pause.compareTo(budgetLeft(startedAt)) < 0
        && run().flatMap(RunServices::timeLeft).map(left -> pause.compareTo(left) < 0).orElse(true);
  }

  /** Returns false if it was cut short. An interrupt is left set. */
  boolean sleep(Duration time) {
    try {
      return ticker.sleep(time, run);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  SecretRedactor redactor() {
    return run == null ? SecretRedactor.PATTERNS : run.redactor();
  }

  Classification classification() {
    return run == null ? Classification.INTERNAL : run.classification();
  }
}
