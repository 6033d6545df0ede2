package dev.penstock.controlplane.internal.jdbc.publication;

import dev.penstock.controlplane.internal.jdbc.asset.AssetOwnership;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.increment.CheckpointRepository;
import dev.penstock.controlplane.internal.jdbc.increment.IncrementRepository;
import dev.penstock.controlplane.internal.jdbc.launch.RunRanking;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Publication;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Gives a run's versions their slots, whose assets the caller has locked. */
final class VersionPlacement {
  private final StoreTx tx;
  private final RunRow run;
  private final PipelineSpec definition;
  private final List<String> published = new ArrayList<>();
  private final List<String> pending = new ArrayList<>();

  VersionPlacement(StoreTx tx, RunRow run, PipelineSpec definition) {
    this.tx = tx;
    this.run = run;
    this.definition = definition;
  }

  void withhold(List<VersionRepository.Draft> drafts, Publication publication) {
    drafts.forEach(draft -> VersionRepository.withhold(tx, draft, publication));
  }

  /** Takes each slot that does not hold newer output. */
  void take(List<VersionRepository.Draft> drafts) {
    RunRanking ranking = RunRanking.of(tx, definition, run);
    for (AssetLayout layout : run.plan().layouts()) {
      take(
          ranking,
          layout,
          drafts.stream()
              .filter(draft -> draft.version().slot().asset().equals(layout.asset()))
              .sorted(Comparator.comparing(draft -> draft.version().slot()))
              .toList());
    }
  }

  /** What the run's publication has come to. */
  Publication conclude() {
    if (!pending.isEmpty()) {
      return Publication.PUBLISHING;
    }
    return published.isEmpty() ? Publication.SUPERSEDED : Publication.PUBLISHED;
  }

  /** For the run's event. */
  String detail() {
    return pending.isEmpty() && published.isEmpty()
        ? "newer output is published"
        : String.join(", ", pending.isEmpty() ? published : pending);
  }

  private void take(RunRanking ranking, AssetLayout layout, List<VersionRepository.Draft> drafts) {
    boolean fenced = drafts.stream().anyMatch(draft -> draft.version().fenced());
    boolean inPlace = layout.isInPlace() && fenced;
    List<AssetSlot> taken = new ArrayList<>();
    for (VersionRepository.Draft draft : drafts) {
      Optional<SlotRepository.Pointer> held = SlotRepository.find(tx, draft.version().slot());
      // An increment adds to what is there, however new that is.
      boolean outranked =
          !layout.isIncremental() && held.filter(ranking::isOutrankedBy).isPresent();
      // What a job wrote in place is what readers have, whatever the order says.
      if (fenced && outranked) {
        VersionRepository.withhold(tx, draft, Publication.SUPERSEDED);
        continue;
      }
      if (inPlace) {
        VersionRepository.pend(tx, draft);
      } else {
        SlotRepository.publish(tx, draft, held, ranking.after(draft.version().slot(), held), run.interval());
      }
      taken.add(draft.version().slot());
    }
    if (taken.isEmpty()) {
      return;
    }
    AssetOwnership.fix(
        tx,
        layout,
        Optional.of(drafts.get(drafts.size() - 1).version()).filter(last -> !fenced),
        Optional.of(run.definitionDigest()));
    if (inPlace) {
      pending.add(layout.asset());
    } else {
      if (layout.isIncremental()) {
        // A job that wrote its table by itself has no checkpoint there, so only the store's moves
        // on.
        GateSubmission.SubmittedVersion reported = drafts.get(0).version();
        CheckpointRepository.save(
            tx,
            layout.asset(),
            IncrementRepository.checkpointAfter(
                tx,
                definition,
                run,
                layout,
                reported.version(),
                reported.recordCount().orElse(1L) > 0));
      }
      published.add(PendingPublication.announce(tx, run, layout, taken));
    }
  }
}
