package dev.penstock.controlplane.internal.jdbc.stream;

import static dev.penstock.runtime.internal.model.stream.StreamStatus.StreamHealth.BLOCKED;
import static dev.penstock.runtime.internal.model.stream.StreamStatus.StreamHealth.DOWN;
import static dev.penstock.runtime.internal.model.stream.StreamStatus.StreamHealth.HEALTHY;
import static dev.penstock.runtime.internal.model.stream.StreamStatus.StreamHealth.LAGGING;
import static dev.penstock.runtime.internal.model.stream.StreamStatus.StreamHealth.STALLED;
import static dev.penstock.runtime.internal.model.stream.StreamStatus.StreamHealth.STOPPED;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.model.stream.LagHistory;
import dev.penstock.runtime.internal.model.stream.StreamAdvice;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Decides how a stream is doing. The first health that applies wins.
 *
 * @param run the stream's latest run
 * @param heldSince when the attempt began that holds a live lease, if one does
 */
record StreamHealthRules(
    RunRow run,
    StreamSpec settings,
    StreamState state,
    Optional<Instant> heldSince,
    Optional<PipelinePause> pause,
    Instant now) {

  /** A health, and why the stream has it. */
  record HealthFinding(StreamStatus.StreamHealth health, String cause) {}

  HealthFinding finding() {
    return heldSince.map(this::whileHeld).orElseGet(this::whileUnheld);
  }

  /**
   * Lag is unknown, and never zero, unless the live job has lately reported the ends of its inputs.
   */
  Optional<StreamStatus.StreamLag> lag() {
    LagHistory history = state.lag();
    return heldSince
        .flatMap(
            since -> history.reportedAt().filter(at -> !at.isBefore(since) && !isSilentSince(at)))
        .map(
            any ->
                new StreamStatus.StreamLag(
                    state.position().distanceTo(history.ends()), history.age(now), history.ends()));
  }

  /** Says what an operator can do about a finding. */
  String next(HealthFinding finding) {
    Optional<StreamOrders.ResetOrder> asked = state.orders().askedReset();
    Optional<StreamOrders.ResetOrder> reset = state.orders().approvedReset();
    if (heldSince.isPresent() && state.orders().stopOf(run.runId()).isPresent()) {
      return "It was told to stop, and ends after its current step. If its job hangs: pipeline runs cancel "
          + run.runId();
    } else if (heldSince.isEmpty() && asked.isPresent()) {
      return "A reset waits for its approval: pipeline approvals show " + asked.get().approvalId();
    } else if (heldSince.isEmpty() && pause.isPresent()) {
      return "Launch it again after: pipeline resume " + run.pipelineId();
    } else if (run.status() == RunStatus.CANCELLED) {
      return StreamAdvice.afterCancel(run.runId());
    } else if (heldSince.isEmpty() && reset.isPresent()) {
      return "Launch it, and it moves to " + reset.get().target().describe() + ".";
    } else if (run.publication() == Publication.BLOCKED
        || run.publication() == Publication.REJECTED) {
      return StreamAdvice.afterBlock(run.runId(), run.publication());
    }
    return switch (finding.health()) {
      case STOPPED, BLOCKED -> StreamAdvice.LAUNCH;
      case DOWN ->
          run.status() == RunStatus.FAILED || run.status() == RunStatus.WAITING
              ? "See why, and then launch it again: pipeline runs show " + run.runId()
              : StreamAdvice.LAUNCH;
      case STALLED ->
          "See what its job waits for, or restart it: pipeline runs logs " + run.runId();
      case LAGGING -> "If the lag does not fall, make the job faster, or raise stream.max_lag.";
      case HEALTHY -> "";
    };
  }

  private HealthFinding whileUnheld() {
    Optional<String> stopped =
        state
            .orders()
            .stopOf(run.runId())
            .map(StreamOrders.StopOrder::describe)
            .or(() -> pause.map(it -> "paused by " + it.pausedBy() + ": " + it.reason()));
    if (stopped.isPresent()) {
      return new HealthFinding(STOPPED, stopped.get());
    }
    return switch (run.status()) {
      case CANCELLED -> new HealthFinding(STOPPED, "its run was cancelled");
      case RUNNING ->
          new HealthFinding(
              DOWN,
              "its lease ran out at "
                  + EpochMicros.toInstant(run.leaseUntil().orElseThrow())
                      .truncatedTo(ChronoUnit.SECONDS));
      case WAITING -> new HealthFinding(DOWN, "its run waits to start");
      case READY ->
          new HealthFinding(
              DOWN,
              run.attempt() == 0
                  ? "its run has not been launched"
                  : "its last attempt ended, and no other has been launched");
      case FAILED -> new HealthFinding(DOWN, "its run failed");
      case SUCCEEDED -> afterItsEnd();
    };
  }

  private HealthFinding afterItsEnd() {
    return switch (run.publication()) {
      case BLOCKED ->
          new HealthFinding(BLOCKED, "the gate stopped a step, which needs a fix or an approval");
      case REJECTED ->
          new HealthFinding(BLOCKED, "a blocked step was rejected, so it needs a fix or a reset");
      case SUPERSEDED ->
          new HealthFinding(
              DOWN, "its blocked step was approved, and it has not been launched since");
      case NONE, PUBLISHED, PUBLISHING, VOID -> new HealthFinding(STOPPED, "its job has returned");
    };
  }

  private HealthFinding whileHeld(Instant since) {
    Optional<StreamStatus.StreamLag> lag = lag();
    if (lag.isEmpty()) {
      return isSilentSince(since)
          ? new HealthFinding(STALLED, "its job is alive, and does not report on its input")
          : new HealthFinding(HEALTHY, "its job is starting");
    }
    Instant moved = state.lag().movedAt().filter(since::isBefore).orElse(since);
    Duration waited = lag.get().time();
    String waiting =
        "input has waited for " + SafeText.duration(waited.truncatedTo(ChronoUnit.SECONDS));
    // A step takes its time to gather rows, and the window may be no longer than a step.
    Duration patience = settings.window().plus(settings.step());
    if (waited.compareTo(patience) > 0 && moved.plus(patience).isBefore(now)) {
      return new HealthFinding(STALLED, waiting + ", and no step has moved it on");
    }
    return waited.compareTo(settings.maxLag()) > 0
        ? new HealthFinding(
            LAGGING, waiting + ", and max_lag is " + SafeText.duration(settings.maxLag()))
        : new HealthFinding(HEALTHY, "it keeps up with its input");
  }

  private boolean isSilentSince(Instant time) {
    return time.plus(LagHistory.LONGEST_SILENCE).isBefore(now);
  }
}
