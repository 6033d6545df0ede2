package dev.penstock.testkit.stream;

import dev.penstock.testkit.internal.stream.CrashStage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * One history of a stream.
 *
 * @param faults what happens to its first jobs, one each
 * @param inChildJvm whether those jobs are real processes, which get real signals
 * @param wakeAt where the successor stands when the frozen jobs wake; empty once it has caught up
 * @param seed decides the records
 */
record StreamCrashCase(
    boolean toTables,
    boolean onPostgres,
    boolean inChildJvm,
    List<StreamFault> faults,
    Optional<CrashStage> wakeAt,
    long seed) {
  private static final int CHILD_CASES = 16;

  /** A successor holds no lock at these stages, so the stale job is not kept waiting. */
  private static final List<CrashStage> WAKING_STAGES =
      List.of(CrashStage.BEFORE_FENCE, CrashStage.AFTER_FENCE, CrashStage.AFTER_DECISION);

  /** A job commits that many steps, and is then killed or frozen at the stage. */
  record StreamFault(CrashStage stage, boolean freezes, int steps) {
    static StreamFault draw(CrashStage stage, boolean freezes, Random random) {
      return new StreamFault(stage, freezes, stage.isTakeover() ? 0 : random.nextInt(2));
    }

    @Override
    public String toString() {
      return (freezes ? "freeze " : "kill ") + stage + "+" + steps;
    }
  }

  /**
   * Each fault alone on each sink and store, each pair of stages on each sink, and some real
   * processes.
   */
  static List<StreamCrashCase> all(Random random) {
    List<StreamCrashCase> cases = new ArrayList<>();
    List<Boolean> both = List.of(false, true);
    for (boolean toTables : both) {
      for (CrashStage first : CrashStage.values()) {
        for (boolean onPostgres : both) {
          for (boolean freezes : both) {
            cases.add(
                draw(
                    toTables,
                    onPostgres,
                    false,
                    List.of(StreamFault.draw(first, freezes, random)),
                    random));
          }
        }
        for (CrashStage second : CrashStage.values()) {
          List<StreamFault> faults =
              List.of(
                  StreamFault.draw(first, random.nextBoolean(), random),
                  StreamFault.draw(second, random.nextBoolean(), random));
          cases.add(draw(toTables, random.nextBoolean(), false, faults, random));
        }
      }
    }
    List<CrashStage> stages =
        List.of(
            CrashStage.AFTER_DECISION,
            CrashStage.BEFORE_COMMIT,
            CrashStage.DURING_COMMIT,
            CrashStage.AFTER_COMMIT);
    for (int i = 0; i < CHILD_CASES; i++) {
      StreamFault fault = StreamFault.draw(stages.get(i / 4), i % 2 == 1, random);
      cases.add(draw(i / 2 % 2 == 1, random.nextBoolean(), true, List.of(fault), random));
    }
    return cases;
  }

  private static StreamCrashCase draw(
      boolean toTables,
      boolean onPostgres,
      boolean inChildJvm,
      List<StreamFault> faults,
      Random random) {
    Optional<CrashStage> wakeAt =
        WAKING_STAGES.stream()
            .skip(random.nextInt(WAKING_STAGES.size() + 2))
            .findFirst()
            .filter(any -> faults.stream().anyMatch(StreamFault::freezes));
    return new StreamCrashCase(toTables, onPostgres, inChildJvm, faults, wakeAt, random.nextLong());
  }

  @Override
  public String toString() {
    return "%s %s %s %s%s"
        .formatted(
            toTables ? "tables" : "topics",
            onPostgres ? "postgres" : "sqlite",
            inChildJvm ? "process" : "thread",
            faults.stream().map(String::valueOf).collect(Collectors.joining(", ")),
            wakeAt.map(stage -> ", wake " + stage).orElse(""));
  }
}
