package dev.penstock.lineage.internal;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.model.asset.StoredVersion;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.LineageRun;
import dev.penstock.runtime.internal.model.dataset.DatasetAccess;
import dev.penstock.runtime.internal.model.run.StoredAttempt;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.StoredEvent;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.store.Failure;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tells a stored event. The run has moved on by the time of a resend, so only what can no longer
 * change is read from it, and the bytes come out the same.
 */
final class StoredStories {
  private final StoredEvent event;
  private final StoredRun run;
  private final Optional<StoredAttempt> attempt;
  private final Story.Subject subject;
  private final StoredData data;

  private StoredStories(StoredEvent event) {
    this.event = event;
    run = event.run();
    List<StoredAttempt> attempts = run.attempts().stream().map(StoredAttempt.class::cast).toList();
    attempt = attempts.stream().filter(each -> each.number() == event.attempt()).findAny();
    PipelineSpec definition = event.provenance().definition();
    subject =
        new Story.Subject(
            LineageRun.id(run.runId(), event.attempt()),
            attempt.map(known -> known.by().namespace()).orElse(event.provenance().namespace()),
            definition.pipelineId(),
            run.context(),
            attempt.map(StoredAttempt::origin).orElse(LaunchOrigin.NONE),
            attempt.map(StoredAttempt::by),
            Optional.of(
                new Story.Steward(definition.owner(), definition.policies().classification())));
    data = new StoredData(run, event.provenance());
  }

  /** A run that ends with no attempt under way gets a start of its own, since an end needs one. */
  static List<Story> of(StoredEvent event) {
    StoredStories stories = new StoredStories(event);
    return switch (event.type()) {
      case OPENED, REDEFINED, WAITING, APPROVED, REJECTED, PUBLISHING -> List.of();
      case STARTED -> List.of(stories.start());
      case SUCCEEDED, PUBLISHED -> stories.end(Story.Kind.COMPLETE);
      case ATTEMPT_FAILED, ATTEMPT_LOST, FAILED, BLOCKED, VOID -> stories.end(Story.Kind.FAIL);
      case SUPERSEDED, CANCELLED -> stories.end(Story.Kind.ABORT);
    };
  }

  private Story start() {
    return new Story(
        Story.Kind.START,
        event.at(),
        subject,
        Optional.empty(),
        details().toMap(),
        data.inputs(List.of()),
        data.outputs(List.of(), false, List.of()));
  }

  private List<Story> end(Story.Kind kind) {
    boolean runEnded =
        event.type() != RunEvent.Type.ATTEMPT_FAILED && event.type() != RunEvent.Type.ATTEMPT_LOST;
    boolean blocked = event.type() == RunEvent.Type.BLOCKED;
    Optional<Failure> failure =
        runEnded
            ? run.failure().filter(later -> !blocked)
            : attempt.flatMap(StoredAttempt::failure);
    List<Materialization> versions =
        !runEnded
            ? List.of()
            : blocked
                ? run.outputs().stream().map(StoredStories::asBlocked).toList()
                : run.outputs();
    List<DatasetAccess> touched = attempt.map(StoredAttempt::touched).orElse(List.of());
    Details details =
        details()
            .with("outcome", event.type().name())
            .with("failureClass", failure.map(known -> known.failureClass().name()))
            .with("retryable", failure.map(Failure::isRetryable))
            .with("gate", versions.isEmpty() ? Map.of() : gate())
            .with("progress", runEnded && attempt.isPresent() ? run.progress() : Map.of());
    Optional<String> error =
        blocked
            ? Optional.of(
                SafeText.shorten("Blocked by the gate: " + String.join(", ", blockers()) + ".", 2_000))
            : failure.map(Failure::message);
    Story end =
        new Story(
            kind,
            event.at(),
            subject,
            error,
            details.toMap(),
            data.inputs(touched),
            data.outputs(versions, kind == Story.Kind.COMPLETE, touched));
    return attempt.isPresent() ? List.of(end) : List.of(start(), end);
  }

  /** A version as it stood before anyone approved or rejected it. */
  private static Materialization asBlocked(Materialization output) {
    StoredVersion version = (StoredVersion) output;
    return version.isFenced() ? version.withPublication(Publication.BLOCKED) : version;
  }

  private Details details() {
    return Details.of(subject, event.attempt())
        .with("follows", run.parentRunId())
        .with("requestedBy", run.requestedBy())
        .with("definitionDigest", run.definitionDigest())
        .with(subject.worker());
  }

  private Map<String, Object> gate() {
    boolean blocked = event.type() == RunEvent.Type.BLOCKED;
    // Output gets to the gate through an attempt, and past it later only through an approval.
    boolean waived = attempt.isEmpty();
    boolean gated =
        run.outputs().stream()
            .anyMatch(output -> output.isFenced() && output.quality() != QualityStatus.UNCHECKED);
    String open =
        !gated
            ? "UNGATED"
            : event.provenance().definition().policies().reportOnly() ? "REPORT_ONLY" : "PASSED";
    return new Details()
        .with("decision", blocked ? "BLOCKED" : waived ? "WAIVED" : open)
        .with("quality", run.quality().name())
        .with("blockedBy", blocked || waived ? blockers() : List.of())
        .with("approvalId", run.approvalId().filter(id -> waived))
        .toMap();
  }

  private List<String> blockers() {
    return run.outputs().stream()
        .flatMap(output -> output.checks().stream())
        .filter(
            check -> check.outcome() != CheckOutcome.PASSED && check.severity() == Severity.ERROR)
        .map(CheckResult::id)
        .distinct()
        .limit(Checks.MAX)
        .toList();
  }
}
