package dev.penstock.controlplane.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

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
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Publication;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The commit point of a run whose row is locked and whose attempt is the caller's. */
final class Decision {
  private final Tx tx;
  private final RunRow run;
  private final PipelineSpec definition;
  private final String storeId;
  private final Submission submission;
  private final Map<String, List<Submission.Version>> byAsset;
  private final List<String> published = new ArrayList<>();
  private final List<String> pending = new ArrayList<>();

  Decision(Tx tx, RunRow run, PipelineSpec definition, String storeId, Submission submission) {
    this.tx = tx;
    this.run = run;
    this.definition = definition;
    this.storeId = storeId;
    this.submission = submission;
    byAsset = submission.versions().stream().collect(groupingBy(version -> version.slot().asset()));
  }

  /** Decides, or else changes nothing and returns the run whose publication must end first. */
  Optional<String> make() {
    // Whole assets rather than slots: a claim then sees all of a publication or none of it.
    tx.lock("asset", run.plan().layouts().stream().map(Layout::asset).toList());
    Optional<Fault> objection = wrongSlots().or(this::conflict).or(this::movedUnderIt);
    if (objection.isPresent()) {
      new Transitions(tx, run).fail(objection.get());
      return Optional.empty();
    }
    Optional<String> obstacle = new Publishing(tx, run, storeId).obstacle();
    if (obstacle.isEmpty()) {
      judge();
    }
    return obstacle;
  }

  private void judge() {
    Gate gate = new Gate(definition, submission);
    Map<Slot, Verdict> verdicts =
        submission.versions().stream().collect(toMap(Submission.Version::slot, gate::judge));
    List<String> blockers =
        submission.versions().stream()
            .flatMap(
                version -> {
                  Verdict verdict = requireNonNull(verdicts.get(version.slot()));
                  return gate.blocks(version, verdict) ? verdict.checks().stream() : Stream.empty();
                })
            .filter(c -> c.outcome() != CheckOutcome.PASSED && c.severity() == Severity.ERROR)
            .map(Check::id)
            .distinct()
            .toList();
    run.plan().layouts().forEach(layout -> record(layout, verdicts, !blockers.isEmpty()));
    if (definition.isIncremental()) {
      Increments.submit(tx, run.runId(), submission.state());
    }
    Transitions transitions = new Transitions(tx, run);
    if (!blockers.isEmpty()) {
      transitions.succeed(Publication.BLOCKED, "by " + String.join(", ", blockers));
    } else if (!pending.isEmpty()) {
      transitions.succeed(Publication.PUBLISHING, String.join(", ", pending));
    } else if (!published.isEmpty()) {
      if (definition.isIncremental()) {
        Increments.advance(tx, run.runId());
      }
      transitions.succeed(Publication.PUBLISHED, String.join(", ", published));
    } else if (verdicts.isEmpty()) {
      transitions.succeed(Publication.NONE, "");
    } else {
      transitions.succeed(Publication.SUPERSEDED, "newer output is published");
    }
  }

  private void record(Layout layout, Map<Slot, Verdict> verdicts, boolean blocked) {
    List<Slot> taken = new ArrayList<>();
    boolean inPlace = layout.isInPlace() && isFenced(layout);
    for (Submission.Version version : versions(layout)) {
      Optional<Slots.Pointer> held = Slots.find(tx, version.slot());
      Verdict verdict = requireNonNull(verdicts.get(version.slot()));
      Versions.Draft draft =
          new Versions.Draft(
              version, Optional.of(run.runId()), verdict, version.fenced() && !inPlace);
      // An increment adds to what is there, however new that is; and its state advances with it,
      // so none of its other outputs may be left out either.
      boolean outranked =
          !definition.isIncremental() && held.filter(p -> p.outranks(run.rank())).isPresent();
      // What a job wrote in place is what readers have, whatever the gate or the order says.
      if (version.fenced() && (blocked || outranked)) {
        Versions.withhold(tx, draft, blocked ? Publication.BLOCKED : Publication.SUPERSEDED);
        continue;
      }
      if (inPlace) {
        Versions.pend(tx, draft);
      } else {
        Slots.publish(tx, draft, held, run.rank());
      }
      taken.add(version.slot());
    }
    if (taken.isEmpty()) {
      return;
    }
    Ownership.fix(tx, layout, isFenced(layout));
    if (inPlace) {
      pending.add(layout.asset());
    } else {
      published.add(Publishing.announce(tx, run, layout, taken));
    }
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

  private Optional<Fault> movedUnderIt() {
    if (definition.isIncremental() && Increments.hasMoved(tx, run.runId())) {
      return Optional.of(
          new Fault(FailureClass.CONFLICT, "The pipeline's state advanced during the run.", true));
    }
    return definition.inputs().isEmpty() ? Optional.empty() : Pins.disturbance(tx, run.runId());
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
