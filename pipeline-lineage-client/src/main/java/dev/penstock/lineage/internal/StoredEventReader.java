package dev.penstock.lineage.internal;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.model.asset.StoredVersion;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.LineageRun;
import dev.penstock.runtime.internal.model.dataset.DatasetAccess;
import dev.penstock.runtime.internal.model.run.StoredAttempt;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.model.stream.LogPosition;
import dev.penstock.runtime.internal.protocol.StoredEvent;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.store.Failure;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Turns a stored event into lineage events. It reads only those facts of the run that can no longer
 * change, so that a resend gives the same bytes.
 */
final class StoredEventReader {
  private final StoredEvent event;
  private final StoredRun run;
  private final Optional<StoredAttempt> attempt;
  private final LineageEvent.EventRun subject;
  private final StoredDatasets data;

  private StoredEventReader(StoredEvent event) {
    this.event = event;
    run = event.run();
    List<StoredAttempt> attempts = run.attempts().stream().map(StoredAttempt.class::cast).toList();
    attempt = attempts.stream().filter(each -> each.number() == event.attempt()).findAny();
    PipelineSpec definition = event.provenance().definition();
    subject =
        new LineageEvent.EventRun(
            LineageRun.id(run.runId(), event.attempt()),
            attempt.map(known -> known.by().namespace()).orElse(event.provenance().namespace()),
            definition.pipelineId(),
            run.context(),
            attempt.map(StoredAttempt::origin).orElse(LaunchOrigin.NONE),
            attempt.map(StoredAttempt::by),
            Optional.of(
                new LineageEvent.DataSteward(
                    definition.owner(), definition.policies().classification())),
            definition.isStream());
    data = new StoredDatasets(run, event.provenance());
  }

  /** A run that ends between attempts also gets a START, since OpenLineage expects one. */
  static List<LineageEvent> of(StoredEvent event) {
    StoredEventReader reader = new StoredEventReader(event);
    return switch (event.type()) {
      case OPENED, REDEFINED, WAITING, APPROVED, REJECTED, PUBLISHING -> List.of();
      case STARTED -> List.of(event.progress().map(reader::running).orElseGet(reader::start));
      case SUCCEEDED, PUBLISHED -> reader.end(LineageEvent.Kind.COMPLETE);
      case ATTEMPT_FAILED, ATTEMPT_LOST, FAILED, BLOCKED, VOID ->
          reader.end(LineageEvent.Kind.FAIL);
      case SUPERSEDED, CANCELLED -> reader.end(LineageEvent.Kind.ABORT);
    };
  }

  private LineageEvent start() {
    return new LineageEvent(
        LineageEvent.Kind.START,
        event.at(),
        subject,
        Optional.empty(),
        details().toMap(),
        data.inputs(List.of()),
        data.outputs(List.of(), false, List.of()));
  }

  private LineageEvent running(StoredEvent.StreamProgress progress) {
    Map<String, Object> offsets = new TreeMap<>();
    LogPosition.shown(progress.position())
        .topics()
        .forEach((topic, position) -> offsets.put(topic, position.offsets()));
    return new LineageEvent(
        LineageEvent.Kind.RUNNING,
        event.at(),
        subject,
        Optional.empty(),
        details()
            .with("step", progress.step())
            .with("watermark", progress.watermark().map(Instant::toString))
            .with("offsets", offsets)
            .toMap(),
        data.inputs(List.of()),
        data.outputs(List.of(), false, List.of()).stream()
            .map(output -> output.with(EventDataset.DatasetContent.UNCOUNTED))
            .toList());
  }

  private List<LineageEvent> end(LineageEvent.Kind kind) {
    boolean runEnded =
        event.type() != RunEvent.Type.ATTEMPT_FAILED && event.type() != RunEvent.Type.ATTEMPT_LOST;
    boolean blocked = event.type() == RunEvent.Type.BLOCKED;
    Optional<Failure> failure =
        runEnded
            ? run.failure().filter(later -> !blocked)
            : attempt.flatMap(StoredAttempt::failure);
    List<Materialization> versions =
        !runEnded ? List.of() : blocked ? blockedVersions() : run.outputs();
    List<DatasetAccess> touched = attempt.map(StoredAttempt::touched).orElse(List.of());
    FacetFields details =
        details()
            .with("outcome", event.type().name())
            .with("failureClass", failure.map(known -> known.failureClass().name()))
            .with("retryable", failure.map(Failure::isRetryable))
            .with("gate", versions.isEmpty() ? Map.of() : gate())
            .with("progress", runEnded && attempt.isPresent() ? run.progress() : Map.of());
    Optional<String> error =
        blocked
            ? Optional.of(
                SafeText.shorten(
                    "Blocked by the gate: " + String.join(", ", blockers()) + ".", 2_000))
            : failure.map(Failure::message);
    LineageEvent end =
        new LineageEvent(
            kind,
            event.at(),
            subject,
            error,
            details.toMap(),
            data.inputs(touched),
            data.outputs(versions, kind == LineageEvent.Kind.COMPLETE, touched));
    return attempt.isPresent() ? List.of(end) : List.of(start(), end);
  }

  /** Only the last step of a stream was blocked, and those before it stay published. */
  private List<Materialization> blockedVersions() {
    return run.outputs().stream()
        .filter(output -> !subject.streaming() || output.publication() != Publication.PUBLISHED)
        .map(StoredEventReader::asBlocked)
        .toList();
  }

  /** A version as it stood before anyone approved or rejected it. */
  private static Materialization asBlocked(Materialization output) {
    StoredVersion version = (StoredVersion) output;
    return version.isFenced() ? version.withPublication(Publication.BLOCKED) : version;
  }

  private FacetFields details() {
    return FacetFields.of(subject, event.attempt())
        .with("follows", run.parentRunId())
        .with("requestedBy", run.requestedBy())
        .with("definitionDigest", run.definitionDigest())
        .with(
            "pinnedStreams",
            run.context().pins().stream()
                .flatMap(pin -> pin.stream().map(it -> pinned(pin.asset(), it)).stream())
                .toList())
        .with(subject.worker());
  }

  private static Map<String, Object> pinned(String asset, StreamPin pin) {
    return new FacetFields()
        .with("asset", asset)
        .with("step", pin.step())
        .with("watermark", pin.watermark().map(Instant::toString))
        .with(
            "ranges",
            pin.ranges().stream()
                .map(
                    range ->
                        new FacetFields()
                            .with("partition", range.partition())
                            .with("from", range.from())
                            .with("to", range.to())
                            .toMap())
                .toList())
        .toMap();
  }

  private Map<String, Object> gate() {
    boolean blocked = event.type() == RunEvent.Type.BLOCKED;
    // Output that is published outside an attempt was blocked, and then approved.
    boolean waived = attempt.isEmpty();
    boolean gated =
        run.outputs().stream()
            .anyMatch(output -> output.isFenced() && output.quality() != QualityStatus.UNCHECKED);
    String open =
        !gated
            ? "UNGATED"
            : event.provenance().definition().policies().reportOnly() ? "REPORT_ONLY" : "PASSED";
    return new FacetFields()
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
        .limit(CheckFacets.MAX)
        .toList();
  }
}
