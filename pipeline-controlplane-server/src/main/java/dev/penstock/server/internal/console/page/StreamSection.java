package dev.penstock.server.internal.console.page;

import dev.penstock.controlplane.internal.jdbc.stream.StreamStatuses;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Publication;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What a pipeline's page shows of its stream.
 *
 * @param steps the latest versions, newest first
 * @param approval that of a blocked step or a reset, if it is still to be decided
 */
public record StreamSection(
    StreamStatus status, List<StepRecord> steps, Optional<Approval> approval) {
  private static final int LISTED_STEPS = 10;

  /**
   * Empty unless the pipeline's latest run is a stream's. The caller has checked the visitor's
   * scope.
   */
  static Optional<StreamSection> find(AuthenticatedRequest request, String pipelineId) {
    return request
        .unguarded()
        .database()
        .read(tx -> StreamStatuses.latestRun(tx, pipelineId).map(run -> StreamStatuses.of(tx, run)))
        .map(
            status ->
                new StreamSection(
                    status,
                    request
                        .store()
                        .streams()
                        .history(
                            pipelineId,
                            Optional.empty(),
                            Math.max(LISTED_STEPS, status.outputs().size())),
                    status.approvalId().flatMap(request.store().approvals()::find)));
  }

  public OperatorAdvice advice() {
    return OperatorAdvice.of(status);
  }

  /**
   * The checks that did not pass in the step that holds the stream up, with the blocking ones
   * first.
   */
  public List<RunPage.CheckRow> blockers() {
    return steps.stream()
        .map(StepRecord::version)
        .filter(version -> version.runId().equals(Optional.of(status.runId())))
        .filter(
            version ->
                version.publication() == Publication.BLOCKED
                    || version.publication() == Publication.REJECTED)
        .flatMap(
            version -> version.checks().stream().map(check -> new RunPage.CheckRow(version, check)))
        .filter(row -> row.check().outcome() != CheckOutcome.PASSED)
        .sorted(Comparator.comparing(row -> row.check().severity()))
        .toList();
  }

  public boolean canStop() {
    return status.health() != StreamStatus.StreamHealth.STOPPED;
  }

  /** Whether no job holds it. */
  public boolean canStart() {
    return !status.health().isHeld();
  }
}
