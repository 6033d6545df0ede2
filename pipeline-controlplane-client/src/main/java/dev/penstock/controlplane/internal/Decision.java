package dev.penstock.controlplane.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.penstock.controlplane.internal.db.Journal;
import dev.penstock.controlplane.internal.db.Micros;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.model.Check;
import dev.penstock.runtime.internal.model.Fault;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.Verdict;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Submission;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.Sink;
import dev.penstock.runtime.store.Publication;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The commit point of a run whose row is locked and whose attempt is the caller's. */
final class Decision {
  private final Tx tx;
  private final RunRow run;
  private final PipelineSpec definition;
  private final String storeId;
  private final Submission submission;
  private final Map<String, List<Submission.Version>> byAsset;

  Decision(Tx tx, RunRow run, PipelineSpec definition, String storeId, Submission submission) {
    this.tx = tx;
    this.run = run;
    this.definition = definition;
    this.storeId = storeId;
    this.submission = submission;
    byAsset = submission.versions().stream().collect(groupingBy(version -> version.slot().asset()));
  }

  void make() {
    Transitions transitions = new Transitions(tx, run);
    // Whole assets rather than slots: a claim then sees all of a publication or none of it.
    tx.lock("asset", run.plan().layouts().stream().map(Layout::asset).toList());
    Optional<Fault> objection = wrongSlots().or(this::conflict).or(this::overwrittenInput);
    if (objection.isPresent()) {
      transitions.fail(objection.get());
      return;
    }
    Gate gate = new Gate(definition, submission);
    Map<Slot, Verdict> verdicts =
        submission.versions().stream().collect(toMap(Submission.Version::slot, gate::judge));
    List<String> blockers =
        verdicts.values().stream()
            .filter(gate::blocks)
            .flatMap(verdict -> verdict.checks().stream())
            .filter(c -> c.outcome() != CheckOutcome.PASSED && c.severity() == Severity.ERROR)
            .map(Check::id)
            .distinct()
            .toList();
    List<String> published = new ArrayList<>();
    for (Layout layout : run.plan().layouts()) {
      record(layout, verdicts, !blockers.isEmpty()).ifPresent(published::add);
    }
    if (!blockers.isEmpty()) {
      transitions.succeed(Publication.BLOCKED, "by " + String.join(", ", blockers));
    } else if (verdicts.isEmpty()) {
      transitions.succeed(Publication.NONE, "");
    } else if (published.isEmpty()) {
      transitions.succeed(Publication.SUPERSEDED, "newer output is published");
    } else {
      transitions.succeed(Publication.PUBLISHED, String.join(", ", published));
    }
  }

  /** Records one asset's versions, and names what was published of them. */
  private Optional<String> record(Layout layout, Map<Slot, Verdict> verdicts, boolean blocked) {
    Slots.Rank rank =
        new Slots.Rank(
            run.order().orElseThrow(), run.interval().map(interval -> Micros.of(interval.end())));
    List<Slot> published = new ArrayList<>();
    for (Submission.Version version : versions(layout)) {
      Optional<Slots.Pointer> held = Slots.find(tx, version.slot());
      Versions.Draft draft =
          new Versions.Draft(
              version, Optional.of(run.runId()), requireNonNull(verdicts.get(version.slot())));
      // What a job wrote in place is what readers have, whatever the gate or the order says.
      if (version.fenced() && blocked) {
        Versions.withhold(tx, draft, Publication.BLOCKED);
      } else if (version.fenced() && held.isPresent() && held.get().outranks(rank)) {
        Versions.withhold(tx, draft, Publication.SUPERSEDED);
      } else {
        Slots.publish(tx, draft, held, rank);
        published.add(version.slot());
      }
    }
    if (published.isEmpty()) {
      return Optional.empty();
    }
    Ownership.fix(tx, layout, isFenced(layout));
    String what = Slot.range(published);
    Journal.change(tx, "asset.published", layout.asset(), what + ", by run " + run.runId());
    return Optional.of(
        layout.partitionKey().isEmpty() ? layout.asset() : layout.asset() + " " + what);
  }

  private Optional<Fault> wrongSlots() {
    List<Slot> submitted =
        submission.versions().stream().map(Submission.Version::slot).sorted().toList();
    return submitted.equals(run.plan().slots().stream().sorted().toList())
        ? Optional.empty()
        : Optional.of(
            Fault.of(
                FailureClass.CONFIG_OR_BUG,
                "Cannot publish: the attempt did not submit one version for each partition of the run."));
  }

  private Optional<Fault> conflict() {
    for (Layout layout : run.plan().layouts()) {
      Optional<String> objection =
          Ownership.objection(tx, definition.pipelineId(), layout, isFenced(layout))
              .or(() -> strangeMarker(layout));
      if (objection.isPresent()) {
        return Optional.of(Fault.of(FailureClass.CONFLICT, objection.get()));
      }
    }
    return Optional.empty();
  }

  private Optional<String> strangeMarker(Layout layout) {
    for (Submission.Version version : versions(layout)) {
      Optional<Sink.Marker> marker = version.marker();
      if (marker.isPresent() && !Versions.knows(tx, storeId, version.slot(), marker.get())) {
        return Optional.of(layout.strangeMarker(version.slot(), marker.get()));
      }
    }
    return Optional.empty();
  }

  private Optional<Fault> overwrittenInput() {
    Optional<Slot> moved =
        definition.inputs().isEmpty() ? Optional.empty() : Pins.overwritten(tx, run.runId());
    return moved.map(
        slot ->
            new Fault(
                FailureClass.CONFLICT,
                "The input %s was written again during the run, and keeps no old versions."
                    .formatted(slot),
                true));
  }

  private List<Submission.Version> versions(Layout layout) {
    return byAsset.getOrDefault(layout.asset(), List.of()).stream()
        .sorted(Comparator.comparing(Submission.Version::slot))
        .toList();
  }

  private boolean isFenced(Layout layout) {
    return versions(layout).stream().anyMatch(Submission.Version::fenced);
  }
}
