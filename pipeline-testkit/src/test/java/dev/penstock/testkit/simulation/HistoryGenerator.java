package dev.penstock.testkit.simulation;

import dev.penstock.testkit.simulation.HistoryStep.Action;
import dev.penstock.testkit.simulation.HistoryStep.Twist;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Draws a history from a seed. Each history uses only some of the actions and twists, so that those
 * few meet each other often.
 */
final class HistoryGenerator {
  private static final int FUTURE = 400;
  private static final List<Twist> ENDINGS =
      List.of(
          Twist.FAILS,
          Twist.FAILS_FOR_NOW,
          Twist.DIES_IN_JOB,
          Twist.DIES_BEFORE_DECISION,
          Twist.DIES_AFTER_DECISION,
          Twist.DIES_AFTER_SHOWING);

  private final SplittableRandom random;
  private final OutputKind kind;
  private final List<Action> actions = new ArrayList<>();
  private final List<Twist> endings = new ArrayList<>();
  private final List<HistoryStep> launches = new ArrayList<>();
  private final boolean blocks;
  private final boolean restores;
  private final boolean oddRequests;
  private final boolean pooled;
  private int stamp;

  HistoryGenerator(long seed, List<OutputKind> kinds) {
    random = new SplittableRandom(seed);
    // A history on a table takes several times as long as one on folders.
    boolean onTable = chance(30);
    List<OutputKind> fitting = kinds.stream().filter(each -> each.isTable() == onTable).toList();
    kind = pick(fitting.isEmpty() ? kinds : fitting);
    blocks = chance(50);
    restores = !kind.isChain() && chance(40);
    oddRequests = chance(50);
    pooled = chance(30);
    ENDINGS.stream().filter(ending -> chance(40)).forEach(endings::add);
    offer(blocks || kind.isIncrement(), Action.APPROVE, Action.APPROVE, Action.APPROVE);
    offer(blocks && chance(40), Action.REJECT);
    offer(blocks && chance(50), Action.TAMPER, Action.TAMPER);
    offer(kind.isChain(), Action.INVALIDATE, Action.INVALIDATE);
    offer(chance(40), Action.INVALIDATE, Action.INVALIDATE, Action.REVALIDATE);
    offer(kind.isMerge(), Action.ANNOTATE);
    offer(restores, Action.BACK_UP, Action.RESTORE, Action.ADOPT);
    offer(chance(15), Action.DRILL);
    offer(!kind.isChain() && chance(30), Action.RENAME);
    offer(chance(40), Action.PRUNE);
    offer(chance(40), Action.WAIT_A_DAY);
    offer(chance(20), Action.WAIT_FOR_RETENTION);
    offer(chance(25), Action.PAUSE, Action.PAUSE, Action.RESUME);
    offer(pooled && chance(50), Action.RESIZE_POOL);
    offer(true, Action.RECOVER);
  }

  SimulatedHistory draw() {
    int length = random.nextInt(10, 15);
    int backUpAt = restores ? random.nextInt(1, 5) : -1;
    int restoreAt = restores ? backUpAt + random.nextInt(2, 5) : -1;
    List<HistoryStep> steps = new ArrayList<>();
    for (int turn = 0; steps.size() < length; turn++) {
      Action action = chance(60) || turn == 0 ? Action.LAUNCH : pick(actions);
      HistoryStep step =
          step(turn == backUpAt ? Action.BACK_UP : turn == restoreAt ? Action.RESTORE : action);
      steps.add(step);
      if (step.dies() && chance(60)) {
        steps.add(step(Action.WAIT_FOR_LEASE));
      } else if (step.action() == Action.RESTORE && chance(60)) {
        steps.add(step(Action.ADOPT));
      } else if (step.action() == Action.PAUSE && chance(70)) {
        steps.add(step(Action.LAUNCH));
        steps.add(
            new HistoryStep(
                Action.RESUME,
                ++stamp,
                step.stage(),
                step.request(),
                Set.of(),
                0,
                Optional.empty()));
      } else if (step.action() == Action.TAMPER) {
        steps.add(step(Action.APPROVE).on(step.target()));
      }
    }
    return new SimulatedHistory(kind, !kind.isTable() && chance(50), pooled, steps);
  }

  private HistoryStep step(Action action) {
    if (action == Action.LAUNCH) {
      return launch(true);
    }
    Set<Twist> twists = EnumSet.noneOf(Twist.class);
    if (action == Action.APPROVE && chance(35)) {
      twists.add(Twist.FROM_AFAR);
    } else if ((action == Action.BACK_UP || action == Action.DRILL) && chance(50)) {
      twists.add(Twist.AS_FILE);
    } else if (action == Action.RESTORE && chance(30)) {
      twists.add(Twist.IN_PLACE);
    }
    HistoryStep about = pick(launches);
    return new HistoryStep(
        action,
        ++stamp,
        chance(60) ? 0 : about.stage(),
        about.request(),
        twists,
        random.nextInt(3),
        Optional.empty());
  }

  private HistoryStep launch(boolean outermost) {
    Set<Twist> twists = EnumSet.noneOf(Twist.class);
    int stage = 0;
    LaunchRequest request;
    if (kind.isChain() && !launches.isEmpty() && chance(55)) {
      HistoryStep before = launches.get(launches.size() - 1);
      stage = chance(70) ? Math.min(before.stage() + 1, 2) : random.nextInt(1, 3);
      request = chance(70) ? before.request() : request();
    } else {
      request = !launches.isEmpty() && chance(40) ? pick(launches).request() : request();
    }
    LaunchRequest asked = request;
    boolean again = launches.stream().anyMatch(each -> each.request().equals(asked));
    if (again && chance(30) && !(kind.isIncrement() && request.equals(LaunchRequest.BARE))) {
      twists.add(Twist.REPROCESS);
    }
    if (outermost && !kind.isTable() && !kind.isChain() && chance(8)) {
      twists.add(Twist.UNMOUNTED);
    }
    if (blocks && chance(35)) {
      twists.add(Twist.FAILS_A_CHECK);
    }
    if (outermost && !endings.isEmpty() && chance(25)) {
      twists.add(pick(endings));
    }
    HistoryStep launch =
        new HistoryStep(Action.LAUNCH, ++stamp, stage, request, twists, 0, Optional.empty());
    launches.add(launch);
    return outermost && chance(pooled ? 30 : 15) ? launch.during(meanwhile()) : launch;
  }

  private Optional<HistoryStep> meanwhile() {
    Action action = pick(actions);
    return Optional.of(
        switch (action) {
          case APPROVE, INVALIDATE, BACK_UP, DRILL, PRUNE, PAUSE, RESIZE_POOL -> step(action);
          default -> chance(70) ? launch(false) : step(chance(50) ? Action.DRILL : Action.RECOVER);
        });
  }

  private LaunchRequest request() {
    boolean odd = oddRequests && chance(45);
    boolean parameter = odd && chance(25);
    if (odd && !kind.isPartitioned() && chance(50)) {
      return new LaunchRequest(
          0, 0, !parameter && chance(50) ? "k" + random.nextInt(2) : "", parameter);
    }
    // The clock starts at noon on day 6.
    int last = odd && chance(25) ? FUTURE : random.nextInt(3, kind.isChain() ? 6 : 8);
    int first = odd && chance(40) ? last - random.nextInt(1, 3) : last;
    String key = odd && !parameter && chance(30) ? "k" + first + "-" + last : "";
    return new LaunchRequest(first, last, key, parameter);
  }

  private void offer(boolean wanted, Action... some) {
    if (wanted) {
      actions.addAll(List.of(some));
    }
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
