package dev.penstock.testkit.simulation;

import dev.penstock.testkit.simulation.HistoryStep.Twist;
import dev.penstock.testkit.simulation.ModelStore.Decision;
import dev.penstock.testkit.simulation.ModelStore.Run;
import dev.penstock.testkit.simulation.ModelStore.Slot;
import dev.penstock.testkit.simulation.ModelStore.State;
import dev.penstock.testkit.simulation.ModelStore.Version;
import dev.penstock.testkit.simulation.StepOutcome.Report;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One launch in the model. Where the rules allow two outcomes, it follows the one that the library
 * gave; everywhere else it does not look at that.
 */
final class ModelLaunch {
  private static final int LEASE_SECONDS = 120;

  private final RulesModel model;
  private final OutputKind kind;
  private final ModelStore store;
  private final HistoryStep step;
  private final Report given;

  /** Whether the location is not the one that the store left. */
  private final boolean astray;

  private Run run;

  ModelLaunch(RulesModel model, HistoryStep step, Report given) {
    this.model = model;
    this.step = step;
    this.given = given;
    kind = model.kind;
    store = model.store;
    run = new Run(store.pipeline(step.stage()), step.stage(), step.request());
    astray = step.has(Twist.UNMOUNTED) || model.isStopped(run);
  }

  StepOutcome play() {
    return findOrOpen().or(this::claim).orElseGet(this::work);
  }

  /** Gives the outcome, unless there is a run to claim. */
  private Optional<StepOutcome> findOrOpen() {
    Optional<Run> latest = store.latest(run);
    if (latest.isEmpty()) {
      return open();
    }
    Run last = latest.get();
    if (last.overtaken && was(StepOutcome.STOPPED)) {
      last.state = State.STOPPED;
    }
    if (last.state == State.BLOCKED
        && model.mayBeGone(last)
        && (was(StepOutcome.DONE)
            || (was(StepOutcome.REFUSED)
                && step.request().isAnonymous()
                && !step.has(Twist.REPROCESS)))) {
      last.state = State.SUPERSEDED;
    }
    return switch (last.state) {
      case STOPPED -> Optional.of(StepOutcome.STOPPED);
      case RUNNING -> last.leaseEnd > model.now ? Optional.of(StepOutcome.BUSY) : resume(last);
      case READY -> resume(last);
      case FAILED, BLOCKED -> open();
      case PUBLISHED, SUPERSEDED -> afterFinished(last);
    };
  }

  private Optional<StepOutcome> afterFinished(Run last) {
    boolean again =
        step.has(Twist.REPROCESS)
            || step.request().equals(LaunchRequest.BARE)
            || isCorrection(last);
    if (last.unconfirmed && (was(StepOutcome.DONE) || (astray && was(StepOutcome.CONFLICT)))) {
      return done(last);
    }
    if (last.crashed
        && step.request().isAnonymous()
        && !step.has(Twist.REPROCESS)
        && (was(StepOutcome.DONE) || (astray && !was(StepOutcome.REFUSED) && !again))) {
      return done(last);
    }
    if (again || (last.unconfirmed && last.overtaken)) {
      return open();
    }
    return step.request().isAnonymous() ? Optional.of(StepOutcome.REFUSED) : done(last);
  }

  private boolean isCorrection(Run last) {
    // A table's version is current until the store has heard that the next one is applied.
    if (model.isUnconfirmed()
        && !was(StepOutcome.DONE)
        && !was(StepOutcome.REFUSED)
        && store.invalid.stream().anyMatch(version -> version.stamp() == last.stamp)) {
      return true;
    }
    return store.current.values().stream()
        .map(Decision::version)
        .anyMatch(version -> version.stamp() == last.stamp && store.invalid.contains(version));
  }

  private Optional<StepOutcome> done(Run last) {
    if (astray) {
      return Optional.of(
          was(StepOutcome.CONFLICT) || was(StepOutcome.RETRYABLE)
              ? given.outcome()
              : StepOutcome.DONE);
    }
    model.show(last);
    return Optional.of(StepOutcome.DONE);
  }

  private Optional<StepOutcome> resume(Run last) {
    if (model.readsInvalid(last)) {
      last.state = State.FAILED;
      return open();
    }
    run = last;
    return wouldDouble() ? Optional.of(StepOutcome.REFUSED) : Optional.empty();
  }

  private Optional<StepOutcome> open() {
    if (wouldDouble() || isFutile()) {
      return Optional.of(StepOutcome.REFUSED);
    }
    store.runs.add(run);
    return Optional.empty();
  }

  private boolean wouldDouble() {
    return model.location.table(store).covers(step.request())
        && !(astray && was(StepOutcome.CONFLICT))
        && !isAnotherRunning();
  }

  private boolean isFutile() {
    Run claimed = run.clone();
    claimed.order = step.stamp();
    claimed.claimedAt = model.now;
    if (!step.has(Twist.REPROCESS) || kind.isIncrement()) {
      return false;
    }
    // The store goes by what it has heard from its table.
    return model.gate.winnable(store, claimed).isEmpty()
        && (!model.isUnconfirmed() || was(StepOutcome.REFUSED));
  }

  /** Gives the outcome, unless the job is to run. */
  private Optional<StepOutcome> claim() {
    if (kind.isIncrement() && isAnotherRunning()) {
      return Optional.of(StepOutcome.BUSY);
    }
    if (store.paused.contains(run.pipeline) || isPoolFull()) {
      return Optional.of(StepOutcome.WAITING);
    }
    if (run.order == 0) {
      if (!pin()) {
        return Optional.of(StepOutcome.WAITING);
      }
      run.order = step.stamp();
      run.claimedAt = model.now;
    }
    if (astray) {
      run.state = State.FAILED;
      return Optional.of(StepOutcome.CONFLICT);
    }
    store.isCopy = false;
    run.state = State.RUNNING;
    run.stamp = step.stamp();
    run.leaseEnd = model.now + LEASE_SECONDS;
    run.inherited = false;
    if (kind.isIncrement()) {
      model.showAll();
      run.cursorAtStart = model.location.table(store).cursor();
      run.changes = GrowingSource.read(kind, run.request, run.stamp, run.cursorAtStart);
    }
    return Optional.empty();
  }

  /**
   * A live attempt holds a place. So, for a while, may a publication that its worker left
   * unfinished, and an attempt that an adoption has ended.
   */
  private boolean isPoolFull() {
    List<Run> others =
        store.runs.stream().filter(other -> other != run && other.leaseEnd > model.now).toList();
    long certain =
        others.stream().filter(other -> other.state == State.RUNNING && !other.overtaken).count();
    long possible =
        others.stream()
            .filter(other -> other.state == State.RUNNING || other.crashed || other.overtaken)
            .count();
    return model.pooled && (was(StepOutcome.WAITING) ? possible : certain) >= store.poolSize;
  }

  /** A run under the pipeline's former name, or one that was overtaken, can publish nothing. */
  private boolean isAnotherRunning() {
    return store.runs.stream()
        .filter(other -> other.state == State.RUNNING && other.leaseEnd > model.now)
        .anyMatch(
            other ->
                was(StepOutcome.BUSY) || (other.pipeline.equals(run.pipeline) && !other.overtaken));
  }

  private boolean pin() {
    Map<Slot, Version> pins = new HashMap<>();
    for (Slot slot : run.stage == 0 ? List.<Slot>of() : model.gate.slots(run)) {
      Decision input = store.current.get(new Slot(run.stage - 1, slot.day()));
      if (input == null || store.isTainted(input.version())) {
        return false;
      }
      pins.put(slot, input.version());
    }
    run.pins = pins;
    return true;
  }

  private StepOutcome work() {
    ModelTable before = model.location.table(store);
    Optional<Decision> head = Optional.ofNullable(store.current.get(new Slot(0, 0)));
    given.meanwhile().ifPresent(report -> model.play(step.meanwhile().orElseThrow(), report));
    if (step.has(Twist.DIES_IN_JOB) || step.has(Twist.DIES_BEFORE_DECISION)) {
      return StepOutcome.CRASHED;
    }
    if (step.has(Twist.FAILS) || step.has(Twist.FAILS_FOR_NOW)) {
      run.state = step.has(Twist.FAILS) ? State.FAILED : State.READY;
      return step.has(Twist.FAILS) ? StepOutcome.FAILED : StepOutcome.RETRYABLE;
    }
    boolean overtaken =
        kind.isIncrement() && !head.equals(Optional.ofNullable(store.current.get(new Slot(0, 0))));
    ModelTable table = model.location.table(store);
    boolean stale = table.cursor() != before.cursor() || table.covers(run.request);
    StepOutcome outcome;
    if (model.readsInvalid(run)
        || stale
        || (overtaken && (was(StepOutcome.RETRYABLE) || step.dies()))) {
      run.state = State.FAILED;
      outcome = StepOutcome.RETRYABLE;
    } else {
      outcome = decide();
    }
    return step.dies() ? StepOutcome.CRASHED : outcome;
  }

  private StepOutcome decide() {
    if (kind.isTable()) {
      List<Slot> slots = model.gate.slots(run);
      model.location.show(store, earlier -> slots.contains(earlier.slot()));
    }
    run.reachedGate = true;
    run.waivable = model.gate.harm(store, run);
    if (step.has(Twist.FAILS_A_CHECK) || !run.waivable.isEmpty()) {
      run.state = State.BLOCKED;
      return StepOutcome.BLOCKED;
    }
    StepOutcome outcome = model.gate.publish(store, run);
    if (!step.dies() || (kind.isTable() && step.has(Twist.DIES_AFTER_SHOWING))) {
      model.show(run);
    }
    run.crashed = step.dies() && outcome == StepOutcome.PUBLISHED;
    run.unconfirmed = kind.isTable() && run.crashed;
    return outcome;
  }

  private boolean was(StepOutcome outcome) {
    return given.outcome() == outcome;
  }
}
