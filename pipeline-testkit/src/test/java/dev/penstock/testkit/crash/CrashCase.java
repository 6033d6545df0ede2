package dev.penstock.testkit.crash;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * One way for a worker to come to grief.
 *
 * @param killed SIGKILL; otherwise it stays under SIGSTOP for a while, and then goes on
 * @param wakesEarly whether a frozen worker goes on while its rival is in mid-job, or after it
 */
record CrashCase(
    CrashWorkload workload,
    String step,
    boolean killed,
    Rival rival,
    boolean wakesEarly,
    boolean onPostgres) {
  /** What happens meanwhile. */
  enum Rival {
    TAKEOVER,
    NEWER_RUN,
    CANCEL
  }

  /** Every signal and rival at each step. The store, and the time of waking, are drawn. */
  static List<CrashCase> all(CrashWorkload workload, List<String> steps, Random random) {
    List<CrashCase> cases = new ArrayList<>();
    for (String step : steps) {
      boolean inStore = step.matches("inside (launch|decide|confirm|shown) .*");
      for (Rival rival : Rival.values()) {
        for (boolean killed : List.of(true, false)) {
          cases.add(
              new CrashCase(
                  workload,
                  step,
                  killed,
                  rival,
                  !killed && random.nextBoolean(),
                  inStore || random.nextBoolean()));
        }
      }
    }
    return cases;
  }
}
