package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.stream.StreamAttempt;
import dev.penstock.controlplane.internal.jdbc.stream.StreamControl;
import dev.penstock.controlplane.internal.jdbc.stream.StreamStatuses;
import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Runs the transactions of {@link StreamStore}. */
record JdbcStreams(StoreDatabase database) implements StreamStore {
  @Override
  public StreamReply state(AttemptStore.AttemptLease lease) {
    return database.write(tx -> new StreamAttempt(tx, lease).state());
  }

  @Override
  public StreamReply settle(AttemptStore.AttemptLease lease, Optional<StepMarker> marker) {
    return database.write(tx -> new StreamAttempt(tx, lease).settle(marker));
  }

  @Override
  public StreamReply restore(
      AttemptStore.AttemptLease lease, String job, Optional<StepMarker> marker) {
    NameRules.require("job", job);
    return database.write(tx -> new StreamAttempt(tx, lease).restore(job, marker));
  }

  @Override
  public StreamReply decide(AttemptStore.AttemptLease lease, StepSubmission step) {
    return database.change(
        "report", lease.runId(), tx -> new StreamAttempt(tx, lease).decide(step));
  }

  @Override
  public StreamReply confirm(
      AttemptStore.AttemptLease lease, long step, Map<String, OffsetRanges> written) {
    return database.write(tx -> new StreamAttempt(tx, lease).confirm(step, written));
  }

  @Override
  public StreamReply invalidate(
      AttemptStore.AttemptLease lease,
      long step,
      Map<String, OffsetRanges> written,
      String reason) {
    NameRules.requireText("reason", reason);
    return database.write(tx -> new StreamAttempt(tx, lease).invalidate(step, written, reason));
  }

  @Override
  public StreamSnapshot peek(String pipelineId) {
    return database.read(tx -> StreamStatuses.snapshot(tx, pipelineId));
  }

  @Override
  public StreamReply report(AttemptStore.AttemptLease lease, StreamPosition ends) {
    return database.write(tx -> new StreamAttempt(tx, lease).report(ends));
  }

  @Override
  public List<StreamStatus> list() {
    return database.read(StreamStatuses::all);
  }

  @Override
  public StreamStatus status(String pipelineId) {
    return database.read(
        tx -> StreamStatuses.of(tx, StreamStatuses.requireRun(tx, "show", pipelineId)));
  }

  @Override
  public List<StepRecord> history(String pipelineId, Optional<Long> beforeStep, int limit) {
    return database.read(
        tx ->
            StreamStatuses.history(
                tx, StreamStatuses.requireRun(tx, "show", pipelineId), beforeStep, limit));
  }

  @Override
  public StreamStatus stop(String pipelineId, String reason) {
    NameRules.requireText("reason", reason);
    return control("stop", pipelineId, stream -> stream.stop(reason));
  }

  @Override
  public StreamStatus savepoint(String pipelineId) {
    return control("take a savepoint of", pipelineId, StreamControl::requestSavepoint);
  }

  @Override
  public StoredApproval reset(String pipelineId, ResetTarget target, String reason) {
    NameRules.requireText("reason", reason);
    return control("reset", pipelineId, stream -> stream.requestReset(target, reason));
  }

  @Override
  public StreamReply abandoned(String pipelineId) {
    return control("release", pipelineId, StreamControl::abandoned);
  }

  @Override
  public StreamStatus release(String pipelineId, long nextStep, Optional<StepMarker> marker) {
    return control("release", pipelineId, stream -> stream.release(nextStep, marker));
  }

  @Override
  public void replaying(String pipelineId, long letters, String reason) {
    NameRules.requireText("reason", reason);
    database.update(
        tx -> {
          RunRow run = StreamStatuses.requireRun(tx, "replay", pipelineId);
          AuditTrail.change(
              tx,
              "stream.replayed",
              run.pipelineId(),
              SafeText.count(letters, "dead letter") + ": " + reason);
        });
  }

  private <T> T control(String verb, String pipelineId, Function<StreamControl, T> command) {
    return database.change(
        verb, pipelineId, tx -> command.apply(new StreamControl(tx, verb, pipelineId)));
  }
}
