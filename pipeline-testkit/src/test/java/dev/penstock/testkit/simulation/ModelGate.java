package dev.penstock.testkit.simulation;

import dev.penstock.testkit.simulation.ModelStore.Decision;
import dev.penstock.testkit.simulation.ModelStore.Rank;
import dev.penstock.testkit.simulation.ModelStore.Run;
import dev.penstock.testkit.simulation.ModelStore.Slot;
import dev.penstock.testkit.simulation.ModelStore.State;
import dev.penstock.testkit.simulation.ModelStore.Version;
import dev.penstock.testkit.simulation.ModelTable.Harm;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The model's rules for what reaches readers: newer data wins, and an increment does no harm. */
final class ModelGate {
  private final OutputKind kind;
  private final ModelLocation location;
  private int markers;

  ModelGate(OutputKind kind, ModelLocation location) {
    this.kind = kind;
    this.location = location;
  }

  int nextMarker() {
    return ++markers;
  }

  List<Slot> slots(Run run) {
    if (!kind.isPartitioned()) {
      return List.of(new Slot(run.stage, 0));
    }
    int last = run.request.last();
    return IntStream.rangeClosed(Math.min(run.request.first(), last - kind.window() + 1), last)
        .mapToObj(day -> new Slot(run.stage, day))
        .toList();
  }

  /** The slots that hold nothing newer than the run's data. */
  List<Slot> winnable(ModelStore store, Run run) {
    return slots(run).stream()
        .filter(slot -> store.rank(slot).map(rank(store, run, slot)::isAbove).orElse(true))
        .toList();
  }

  Set<Harm> harm(ModelStore store, Run run) {
    boolean outOfOrder = !kind.hasCursor() && winnable(store, run).isEmpty();
    return location.table(store).harm(kind, run.changes, outOfOrder);
  }

  /** Decides for a run that has passed the gate, or was approved. Nothing is shown yet. */
  StepOutcome publish(ModelStore store, Run run) {
    List<Slot> won = winnable(store, run);
    List<Slot> taken = kind.isIncrement() ? slots(run) : won;
    for (Slot slot : taken) {
      ModelTable table = location.table(store);
      Decision decision =
          new Decision(
              nextMarker(),
              new Version(slot, run.stamp, Optional.ofNullable(run.pins.get(slot))),
              won.contains(slot) ? rank(store, run, slot) : store.rank(slot).orElseThrow(),
              table.apply(
                  kind,
                  run.request,
                  run.changes,
                  movesCursor(run) ? GrowingSource.end(run.stamp) : 0));
      store.current.put(slot, decision);
      store.markers.add(decision.marker());
      store.unshown.add(decision);
    }
    run.state = taken.isEmpty() ? State.SUPERSEDED : State.PUBLISHED;
    return taken.isEmpty() ? StepOutcome.SUPERSEDED : StepOutcome.PUBLISHED;
  }

  boolean movesCursor(Run run) {
    return kind.hasCursor() && !run.changes.isEmpty();
  }

  private Rank rank(ModelStore store, Run run, Slot slot) {
    if (!run.request.isDated() || movesCursor(run)) {
      return new Rank(store.rank(slot).map(Rank::reach).orElse(0L), run.order);
    }
    long reach = Math.min(LaunchRequest.startOf(run.request.last() + 1), run.claimedAt);
    return new Rank(
        kind.isPartitioned()
            ? Math.min(reach, LaunchRequest.startOf(slot.day() + kind.window()))
            : reach,
        run.order);
  }
}
