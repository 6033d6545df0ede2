package dev.penstock.controlplane.internal.jdbc.publication;

import dev.penstock.controlplane.internal.jdbc.asset.AssetOwnership;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.increment.CheckpointRepository;
import dev.penstock.controlplane.internal.jdbc.increment.IncrementalRuns;
import dev.penstock.controlplane.internal.jdbc.run.RunRanking;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.scheduling.AssetTriggers;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Publication;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Puts a run's versions into their slots, by adding statements to a batch. The caller has locked
 * the assets, and executes the batch.
 */
final class VersionPlacement {
  private final StatementBatch writes;
  private final RunRow run;
  private final PipelineSpec definition;
  private final List<String> published = new ArrayList<>();
  private final List<String> pending = new ArrayList<>();

  VersionPlacement(StatementBatch writes, RunRow run, PipelineSpec definition) {
    this.writes = writes;
    this.run = run;
    this.definition = definition;
  }

  void withhold(List<VersionRepository.VersionDraft> drafts, Publication publication) {
    drafts.forEach(draft -> VersionRepository.withhold(writes, draft, publication));
  }

  /** Takes each slot that does not hold newer output. */
  void take(List<VersionRepository.VersionDraft> drafts) {
    StoreTx tx = writes.tx();
    take(drafts, OutputFacts.read(tx, run), IncrementalRuns.ranking(tx, definition, run));
  }

  void take(
      List<VersionRepository.VersionDraft> drafts, List<OutputFacts> outputs, RunRanking ranking) {
    for (OutputFacts output : outputs) {
      take(
          ranking,
          output,
          drafts.stream()
              .filter(draft -> draft.version().slot().asset().equals(output.layout().asset()))
              .sorted(Comparator.comparing(draft -> draft.version().slot()))
              .toList());
    }
  }

  /** The run's publication, given what has been placed. */
  Publication conclude() {
    if (!pending.isEmpty()) {
      return Publication.PUBLISHING;
    }
    return published.isEmpty() ? Publication.SUPERSEDED : Publication.PUBLISHED;
  }

  /** The detail of the run's event. */
  String detail() {
    return pending.isEmpty() && published.isEmpty()
        ? "newer output is published"
        : String.join(", ", pending.isEmpty() ? published : pending);
  }

  private void take(
      RunRanking ranking, OutputFacts output, List<VersionRepository.VersionDraft> drafts) {
    AssetLayout layout = output.layout();
    boolean fenced = drafts.stream().anyMatch(draft -> draft.version().fenced());
    boolean inPlace = layout.isInPlace() && fenced;
    List<AssetSlot> taken = new ArrayList<>();
    for (VersionRepository.VersionDraft draft : drafts) {
      AssetSlot slot = draft.version().slot();
      Optional<SlotRepository.SlotRow> held = output.held(slot);
      boolean outranked = held.filter(ranking::isOutrankedBy).isPresent();
      SlotOutcome outcome = SlotOutcome.of(fenced, outranked, layout.isIncremental(), inPlace);
      switch (outcome) {
        case SUPERSEDE -> VersionRepository.withhold(writes, draft, Publication.SUPERSEDED);
        case AWAIT_SINK -> VersionRepository.pend(writes, draft);
        case PUBLISH ->
            SlotRepository.publish(writes, draft, held, ranking.after(slot, held), run.interval());
      }
      if (outcome != SlotOutcome.SUPERSEDE) {
        taken.add(slot);
      }
    }
    if (taken.isEmpty()) {
      return;
    }
    AssetOwnership.fix(
        writes.tx(),
        output.asset(),
        layout,
        Optional.of(drafts.get(drafts.size() - 1).version()).filter(last -> !fenced),
        Optional.of(run.definitionDigest()));
    if (inPlace) {
      pending.add(layout.asset());
      return;
    }
    if (layout.isIncremental()) {
      advanceCheckpoint(layout, drafts.get(0).version());
    }
    published.add(announce(writes, run, layout, taken, output.triggersRuns()));
  }

  /** A job that wrote its table by itself keeps no checkpoint there, so only the store's moves. */
  private void advanceCheckpoint(AssetLayout layout, GateSubmission.SubmittedVersion reported) {
    // A checkpoint may be worked out from the table's versions, which must include this one.
    writes.execute();
    StoreTx tx = writes.tx();
    boolean hasRows = reported.recordCount().orElse(1L) > 0;
    CheckpointRepository.save(
        tx,
        layout.asset(),
        IncrementalRuns.checkpointAfter(tx, definition, run, layout, reported.version(), hasRows));
  }

  /** Audits an asset's publication, queues the runs that it starts, and returns a name for it. */
  static String announce(
      StatementBatch writes,
      RunRow run,
      AssetLayout layout,
      List<AssetSlot> slots,
      boolean mayTrigger) {
    String what = AssetSlot.range(slots);
    AuditTrail.change(writes, "asset.published", layout.asset(), what + ", by run " + run.runId());
    if (mayTrigger && !run.standing().quiet()) {
      AssetTriggers.fire(writes, slots);
    }
    return layout.partitionKey().isEmpty() ? layout.asset() : layout.asset() + " " + what;
  }
}
