package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Submission;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Publication;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Gives a run's versions their slots, whose assets the caller has locked. */
final class Placement {
  private final Tx tx;
  private final RunRow run;
  private final PipelineSpec definition;
  private final List<String> published = new ArrayList<>();
  private final List<String> pending = new ArrayList<>();

  Placement(Tx tx, RunRow run, PipelineSpec definition) {
    this.tx = tx;
    this.run = run;
    this.definition = definition;
  }

  void withhold(List<Versions.Draft> drafts, Publication publication) {
    drafts.forEach(draft -> Versions.withhold(tx, draft, publication));
  }

  /** Takes each slot that does not hold newer output. */
  void take(List<Versions.Draft> drafts) {
    RunRanking ranking = RunRanking.of(tx, definition, run);
    for (Layout layout : run.plan().layouts()) {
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

  private void take(RunRanking ranking, Layout layout, List<Versions.Draft> drafts) {
    boolean fenced = drafts.stream().anyMatch(draft -> draft.version().fenced());
    boolean inPlace = layout.isInPlace() && fenced;
    List<Slot> taken = new ArrayList<>();
    for (Versions.Draft draft : drafts) {
      Optional<Slots.Pointer> held = Slots.find(tx, draft.version().slot());
      // An increment adds to what is there, however new that is.
      boolean outranked =
          !layout.isIncremental() && held.filter(ranking::isOutrankedBy).isPresent();
      // What a job wrote in place is what readers have, whatever the order says.
      if (fenced && outranked) {
        Versions.withhold(tx, draft, Publication.SUPERSEDED);
        continue;
      }
      if (inPlace) {
        Versions.pend(tx, draft);
      } else {
        Slots.publish(tx, draft, held, ranking.after(draft.version().slot(), held), run.interval());
      }
      taken.add(draft.version().slot());
    }
    if (taken.isEmpty()) {
      return;
    }
    Ownership.fix(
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
        Submission.Version reported = drafts.get(0).version();
        Checkpoints.save(
            tx,
            layout.asset(),
            Increments.checkpointAfter(
                tx,
                definition,
                run,
                layout,
                reported.version(),
                reported.recordCount().orElse(1L) > 0));
      }
      published.add(Publishing.announce(tx, run, layout, taken));
    }
  }
}
