package dev.penstock.boundary;

import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;

import dev.penstock.boundary.BoundaryCall.CallStep;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunEffects.State;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.publish.EffectGuard;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A write that the run's ledger keeps from being made twice. */
final class EffectCall {
  private static final Logger LOG = LoggerFactory.getLogger(Boundary.class);

  private final BoundaryScope scope;
  private final RunServices run;
  private final String name;
  private final Boundary.Action action;
  private final @Nullable CallStep<Optional<Boolean>> probe;

  EffectCall(
      BoundaryScope scope, String name, Boundary.Action action, @Nullable Callable<Boolean> probe) {
    this.scope = scope;
    this.run = scope.requireRun("carry out the effect " + SafeText.quote(name));
    this.name = name;
    this.action = action;
    this.probe =
        probe == null ? null : progress -> probe.call() ? Optional.of(true) : Optional.empty();
  }

  boolean carryOut() {
    try (BoundaryLogIds.MdcScope ids = scope.logIds().enter()) {
      boolean sentBefore = false;
      State known = run.ledger().begin(name);
      while (known == State.UNKNOWN) {
        sentBefore = true;
        known = holding(this::settle) == State.LANDED ? State.LANDED : run.ledger().begin(name);
      }
      if (known == State.LANDED) {
        LOG.info("Skipping the effect {}: it has landed before.", name);
        return false;
      }
      BoundaryCall<Boolean> call =
          new BoundaryCall<>(
              scope, BoundaryCall.CallKind.WRITE, BoundaryCall.CallStep.of(action), probe);
      call.markEffect(name);
      if (sentBefore) {
        call.markSentBefore();
      }
      holding(() -> send(call));
      return true;
    }
  }

  private State settle() {
    String cannot =
        "Cannot carry out the effect %s: an earlier try started it, and it may have landed. "
            .formatted(name);
    if (probe == null) {
      throw new BoundaryFailure(OUTCOME_UNKNOWN, false, cannot + wayOut(), 0, null, null);
    }
    try {
      boolean landed =
          new BoundaryCall<>(scope, BoundaryCall.CallKind.READ, probe, null).make().isPresent();
      return landed ? State.LANDED : State.NOT_LANDED;
    } catch (BoundaryFailure e) {
      throw e.asUnknown(cannot + "The probe failed. " + e.getMessage() + " " + wayOut());
    }
  }

  private State send(BoundaryCall<Boolean> call) {
    List<EffectGuard.EffectWatch> watches =
        run.spec().outputs().stream()
            .map(output -> run.output(output.asset()).effectGuard().watch(name))
            .toList();
    try {
      call.make();
      // If a watch refuses, the effect stays unknown, so that no attempt skips it or repeats it.
      watches.forEach(EffectGuard.EffectWatch::requireUntouched);
      return State.LANDED;
    } catch (BoundaryFailure e) {
      throw e.failureClass() == OUTCOME_UNKNOWN ? e.asUnknown(e.getMessage() + " " + wayOut()) : e;
    } finally {
      watches.forEach(EffectGuard.EffectWatch::close);
    }
  }

  /** Does the work, and records in the ledger how it ended, also if it failed. */
  private State holding(Supplier<State> work) {
    State outcome;
    try {
      outcome = work.get();
    } catch (RuntimeException | Error e) {
      boolean refused = e instanceof BoundaryFailure f && f.failureClass() != OUTCOME_UNKNOWN;
      try {
        end(refused ? State.NOT_LANDED : State.UNKNOWN);
      } catch (PipelineException | CancellationException unrecorded) {
        e.addSuppressed(unrecorded);
      }
      throw e;
    }
    end(outcome);
    return outcome;
  }

  private void end(State outcome) {
    // The interrupt is cleared for the moment, since a pool refuses an interrupted thread and a
    // known outcome would then stay unknown.
    boolean interrupted = Thread.interrupted();
    try {
      run.ledger().end(name, outcome);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private String wayOut() {
    String word = NameRules.isValid(name) ? name : "'" + name.replace("'", "'\\''") + "'";
    return "Once you know, run: pipeline effects settle %s %s --landed|--not-landed --reason TEXT"
        .formatted(run.context().runId(), word);
  }
}
