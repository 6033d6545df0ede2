package dev.penstock.testkit.simulation;

import dev.penstock.testkit.simulation.GrowingSource.Change;
import dev.penstock.testkit.simulation.HistoryStep.Action;
import dev.penstock.testkit.simulation.HistoryStep.Twist;
import dev.penstock.testkit.simulation.ModelStore.Decision;
import dev.penstock.testkit.simulation.ModelStore.Rank;
import dev.penstock.testkit.simulation.ModelStore.Run;
import dev.penstock.testkit.simulation.ModelStore.Slot;
import dev.penstock.testkit.simulation.ModelStore.State;
import dev.penstock.testkit.simulation.ModelStore.Version;
import dev.penstock.testkit.simulation.StepOutcome.Report;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What the rules say must come of each step. The classes named {@code RulesModel*} use nothing of
 * the library's.
 */
final class RulesModel {
  /** Noon on day 6. */
  static final long START = LaunchRequest.startOf(6) + 12 * 3600;

  final OutputKind kind;
  final boolean pooled;
  final ModelLocation location;
  final ModelGate gate;
  ModelStore store = new ModelStore();
  long now = START;

  private final boolean keepsOneVersion;
  private final Set<Integer> tampered = new HashSet<>();
  private Optional<ModelStore> backup = Optional.empty();
  private boolean restored;
  private boolean moved;
  private boolean retentionPassed;

  RulesModel(SimulatedHistory history) {
    kind = history.kind();
    pooled = history.pooled();
    keepsOneVersion = history.keepsOneVersion();
    location = new ModelLocation(kind);
    gate = new ModelGate(kind, location);
  }

  /** The step with its target named, or empty if it makes no sense now. */
  Optional<HistoryStep> resolve(HistoryStep drawn) {
    HistoryStep step = drawn.during(drawn.meanwhile().flatMap(this::resolve));
    Optional<HistoryStep> plain = Optional.of(step);
    return switch (step.action()) {
      // A store that has published nothing cannot know that a disk is missing.
      case LAUNCH -> hasPublished() ? plain : Optional.of(step.without(Twist.UNMOUNTED));
      // What has to be adopted or finished first is beyond an approver who cannot reach the data.
      case APPROVE, REJECT ->
          onBlocked(
              location.strangeTo(store).isEmpty() && !store.isCopy && !isUnconfirmed()
                  ? step
                  : step.without(Twist.FROM_AFAR),
              run -> true);
      case TAMPER ->
          onBlocked(
              step,
              run ->
                  !run.inherited
                      && !(kind.isIncrement()
                          && run.changes.stream().allMatch(Change::isDeletion)));
      case INVALIDATE, REVALIDATE ->
          plain.filter(s -> store.current.containsKey(slot(s)) && !isUnconfirmed());
      case ANNOTATE -> plain.filter(s -> !location.shown.isEmpty() && store.unshown.isEmpty());
      // Whether a change that alters no row has been applied cannot be seen, and would matter now.
      case RESTORE ->
          Optional.of(moved ? step.without(Twist.IN_PLACE) : step)
              .filter(
                  s ->
                      backup.isPresent()
                          && store.unshown.stream().allMatch(location::isNoticeable));
      case ADOPT -> plain.filter(s -> !store.runs.isEmpty() && !location.shown.isEmpty());
      case RENAME -> plain.filter(s -> !store.runs.isEmpty());
      case PAUSE, RESUME ->
          plain.filter(
              s ->
                  store.runs.stream()
                      .anyMatch(run -> run.pipeline.equals(store.pipeline(s.stage()))));
      default -> plain;
    };
  }

  /** Moves the clock, before a step. */
  void tick(HistoryStep step) {
    now +=
        switch (step.action()) {
          case WAIT_FOR_LEASE -> 300;
          case WAIT_A_DAY -> 86_400;
          case WAIT_FOR_RETENTION -> 31 * 86_400;
          default -> 1;
        };
    retentionPassed |= step.action() == Action.WAIT_FOR_RETENTION;
  }

  /**
   * Takes a step.
   *
   * @throws ModelDisagreement if the library's outcome is not one that the rules allow
   */
  void play(HistoryStep step, Report given) {
    StepOutcome expected = StepOutcome.DONE;
    switch (step.action()) {
      case LAUNCH -> expected = new ModelLaunch(this, step, given).play();
      case APPROVE -> expected = approve(step, given.outcome());
      case REJECT -> expected = reject(store.withStamp(step.target()), given.outcome());
      case TAMPER -> tampered.add(step.target());
      case INVALIDATE -> invalidate(store.current.get(slot(step)).version());
      case REVALIDATE -> store.invalid.remove(store.current.get(slot(step)).version());
      case ANNOTATE ->
          location.shown.replaceAll(
              (slot, old) ->
                  new Decision(
                      old.marker(),
                      old.version(),
                      old.rank(),
                      old.table().annotate("n" + step.stamp())));
      case RECOVER -> expected = recover(given.outcome());
      case BACK_UP -> backup = Optional.of(store.copy());
      case RESTORE -> restore(step.has(Twist.IN_PLACE));
      case DRILL -> expected = given.outcome();
      case ADOPT -> adopt(step);
      case RENAME -> store.renamed = !store.renamed;
      case PAUSE -> store.paused.add(store.pipeline(step.stage()));
      case RESUME -> store.paused.remove(store.pipeline(step.stage()));
      case RESIZE_POOL -> store.poolSize = step.target();
      case PRUNE, WAIT_FOR_LEASE, WAIT_A_DAY, WAIT_FOR_RETENTION -> {}
    }
    store.runs.stream()
        .filter(run -> run.state == State.BLOCKED && !kind.isIncrement())
        .forEach(run -> run.wasOutranked |= gate.winnable(store, run).isEmpty());
    if (expected != given.outcome()) {
      throw new ModelDisagreement(
          "%s ended as %s, and should have ended as %s"
              .formatted(step.action(), given.outcome(), expected),
          given.words().get());
    }
  }

  /** Whether the step is taken by a copy of the store that has no right to delete anything. */
  boolean mayNotDelete(HistoryStep step) {
    return step.action() == Action.DRILL
        || (store.isCopy && step.action() == Action.RECOVER)
        || (store.isCopy && step.action() == Action.LAUNCH && !location.strangeTo(store).isEmpty());
  }

  /** After a clean-up: the stamps of all versions that may still be on disk, if that is known. */
  Optional<Set<Integer>> retained() {
    if (!keepsOneVersion) {
      return Optional.empty();
    }
    Set<Integer> stamps = new HashSet<>();
    store.current.values().forEach(held -> stamps.add(held.version().stamp()));
    for (Run run : store.runs) {
      if (run.state == State.RUNNING || run.state == State.READY || run.state == State.BLOCKED) {
        run.pins.values().forEach(pin -> stamps.add(pin.stamp()));
      }
      if (run.state == State.RUNNING || (run.state == State.BLOCKED && !isReplaced(run))) {
        stamps.add(run.stamp);
      }
    }
    return Optional.of(stamps);
  }

  boolean wasRestored() {
    return restored;
  }

  void show(Run run) {
    location.show(store, decision -> decision.version().stamp() == run.stamp);
    run.unconfirmed = false;
    run.crashed = false;
  }

  void showAll() {
    location.show(store, decision -> true);
    store.runs.stream().filter(run -> !run.overtaken).forEach(run -> run.unconfirmed = false);
  }

  /** Whether the run would write where the store does not know what readers have. */
  boolean isStopped(Run run) {
    return location.strangeTo(store).stream()
        .anyMatch(strange -> store.isCopy || gate.slots(run).contains(strange.slot()));
  }

  boolean isUnconfirmed() {
    return store.runs.stream().anyMatch(run -> run.unconfirmed);
  }

  boolean readsInvalid(Run run) {
    return run.pins.values().stream().anyMatch(store::isTainted);
  }

  /** An increment's rows stay in its table, so it keeps its rank and no launch corrects it. */
  private void invalidate(Version version) {
    if (!kind.isIncrement()) {
      store.invalid.add(version);
    }
  }

  private StepOutcome approve(HistoryStep step, StepOutcome given) {
    Run run = store.withStamp(step.target());
    List<Slot> slots = gate.slots(run);
    boolean stopped = isStopped(run);
    store.isCopy &= stopped;
    boolean unfit =
        tampered.contains(run.stamp)
            || readsInvalid(run)
            || !run.pipeline.equals(store.pipeline(run.stage))
            || stopped;
    boolean reread =
        kind.isIncrement()
            && ((gate.movesCursor(run) && location.table(store).cursor() != run.cursorAtStart)
                || (!run.request.equals(LaunchRequest.BARE)
                    && store.after(run).anyMatch(later -> later.state == State.PUBLISHED)));
    boolean harmful =
        location.table(store).covers(run.request)
            || !run.waivable.containsAll(gate.harm(store, run));
    if ((given == StepOutcome.REFUSED || given == StepOutcome.FAILED)
        && (unfit || harmful || mayBeGone(run))) {
      // Where the approver could not tell, the approval stands and the run is void.
      if (given == StepOutcome.FAILED) {
        makeVoid(run);
      }
      return given;
    }
    if (given == StepOutcome.SUPERSEDED
        && (mayBeGone(run) || location.table(store).covers(run.request))) {
      run.state = State.SUPERSEDED;
      return given;
    }
    if ((reread && !unfit)
        || (given == StepOutcome.SUPERSEDED
            && (kind.isIncrement() ? reread : gate.winnable(store, run).isEmpty()))) {
      run.state = State.SUPERSEDED;
      return StepOutcome.SUPERSEDED;
    }
    if (unfit || harmful) {
      return StepOutcome.REFUSED;
    }
    if (kind.isTable()) {
      location.show(store, earlier -> slots.contains(earlier.slot()));
    }
    StepOutcome outcome = gate.publish(store, run);
    show(run);
    return outcome;
  }

  /** A table then gets new markers, and keeps its rows. */
  private void makeVoid(Run run) {
    run.state = State.FAILED;
    for (Slot slot : kind.isTable() ? gate.slots(run) : List.<Slot>of()) {
      location.show(store, earlier -> earlier.slot().equals(slot));
      Decision old = location.shown.getOrDefault(slot, Decision.nothing(slot));
      Decision marked = new Decision(gate.nextMarker(), old.version(), old.rank(), old.table());
      location.shown.put(slot, marked);
      store.markers.add(marked.marker());
    }
  }

  private StepOutcome reject(Run run, StepOutcome given) {
    if (given == StepOutcome.REFUSED && mayBeGone(run)) {
      return given;
    }
    run.state = State.STOPPED;
    return StepOutcome.DONE;
  }

  /** Whether a blocked run's data may have been given up. */
  boolean mayBeGone(Run run) {
    return run.inherited
        || run.overtaken
        || ((keepsOneVersion || retentionPassed) && (isReplaced(run) || run.wasOutranked));
  }

  private boolean isReplaced(Run run) {
    // Each launch of an increment with no date, key or parameters reads other rows.
    return !(kind.isIncrement() && run.request.equals(LaunchRequest.BARE))
        && store.after(run).anyMatch(later -> later.reachedGate);
  }

  private StepOutcome recover(StepOutcome given) {
    store.runs.stream()
        .filter(run -> run.state == State.RUNNING && run.leaseEnd <= now)
        .forEach(run -> run.state = State.READY);
    if (store.isCopy || !location.strangeTo(store).isEmpty()) {
      return given;
    }
    showAll();
    return StepOutcome.DONE;
  }

  private void restore(boolean inPlace) {
    List<Decision> unshown = store.unshown;
    store = backup.orElseThrow().copy();
    store.unshown.retainAll(unshown);
    store.isCopy = !inPlace;
    restored = true;
    moved |= !inPlace;
  }

  private void adopt(HistoryStep step) {
    store.isCopy = false;
    for (Decision found : location.strangeTo(store)) {
      Slot slot = found.slot();
      long reach = Math.max(found.rank().reach(), store.rank(slot).map(Rank::reach).orElse(0L));
      Decision adopted =
          new Decision(
              gate.nextMarker(), found.version(), new Rank(reach, step.stamp()), found.table());
      if (!found.isNothing()) {
        store.current.put(slot, adopted);
      }
      store.markers.add(adopted.marker());
      store.unshown.removeIf(each -> each.slot().equals(slot));
      location.shown.put(slot, adopted);
      for (Run run : store.runs) {
        boolean open = run.state == State.READY || run.state == State.RUNNING;
        if ((open || run.unconfirmed || run.state == State.BLOCKED)
            && gate.slots(run).contains(slot)) {
          run.overtaken = true;
          if (open && run.stamp == found.version().stamp()) {
            run.state = State.FAILED;
          }
        }
      }
    }
  }

  private boolean hasPublished() {
    return location.shown.values().stream().anyMatch(store.current::containsValue);
  }

  private Slot slot(HistoryStep step) {
    return new Slot(step.stage(), kind.isPartitioned() ? step.request().last() : 0);
  }

  private Optional<HistoryStep> onBlocked(HistoryStep step, Predicate<Run> fit) {
    List<Run> blocked =
        store.runs.stream().filter(run -> run.state == State.BLOCKED).filter(fit).toList();
    return blocked.isEmpty()
        ? Optional.empty()
        : Optional.of(
            step.on(blocked.get(Math.floorMod(-1 - step.target(), blocked.size())).stamp));
  }
}
