package dev.penstock.testkit.internal.proof;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.testkit.internal.sandbox.LaunchInterceptor;
import dev.penstock.testkit.internal.sandbox.LaunchSpec;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import dev.penstock.testkit.internal.watch.TimeShift;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs a job under other wall clocks and default zones, and compares. */
public final class ClockProof {
  /**
   * This shift changes the year, month, day, weekday and hour, and passes any likely cut-off in the
   * data.
   */
  private static final Duration FAR = Duration.ofDays(10_000).plusHours(7).plusMinutes(13);

  /** These zones are so far apart that no instant has the same date in both. */
  private static final List<String> ZONES = List.of("Pacific/Kiritimati", "Pacific/Pago_Pago");

  /** The week from this time includes the last and the first day of a month and of a year. */
  private static final Instant WEEK = Instant.parse("2037-12-28T12:00:00Z");

  private final ProofLaunches trials;
  private final LaunchSpec plan;
  private final SandboxSnapshot expected;

  private ClockProof(ProofLaunches trials, LaunchSpec plan, SandboxSnapshot expected) {
    this.trials = trials;
    this.plan = plan;
    this.expected = expected;
  }

  public static void prove(TestSandbox sandbox, LaunchSpec plan) {
    try (ProofLaunches trials =
        new ProofLaunches(sandbox, plan, "ignores the wall clock and default zone")) {
      if (plan.isCommand()) {
        throw trials.untestable(
            "it is a command, and the kit cannot move another process's clock.");
      }
      TimeShift.requireWorking();
      SandboxSnapshot start = new SandboxSnapshot(sandbox, plan).outputs().surroundings();
      // The first launch has the real time, so that none of the job's classes is initialised with a
      // false one.
      ObservedLaunch first = trials.requireSuccess(trials.launch(plan, LaunchInterceptor.NONE));
      SandboxSnapshot expected = SandboxSnapshot.of(plan, first).effects(first);
      if (start.firstChange(expected).isEmpty()) {
        throw trials.nothingToCompare();
      }
      ClockProof proof = new ClockProof(trials, plan, expected);
      String date = "Take the time from run.context().date() or interval()";
      TimeShift ahead = TimeShift.by(FAR);
      proof.check(ahead, "the clock 27 years ahead", date);
      proof.check(TimeShift.by(FAR.negated()), "the clock 27 years behind", date);
      if (!ahead.readers().isEmpty()) {
        for (Instant time : revealingTimes(first)) {
          TimeShift shift = TimeShift.by(Duration.between(Instant.now(), time));
          proof.check(shift, "the clock at " + time, date);
        }
      }
      for (String zone : ZONES) {
        proof.check(
            TimeShift.to(ZoneId.of(zone)),
            "the default zone " + zone,
            "Use run.context().timezone()");
      }
    }
  }

  /** Returns times that expose a job which compares its day with today, or asks what day it is. */
  private static List<Instant> revealingTimes(ObservedLaunch launched) {
    List<Instant> times = new ArrayList<>();
    ((DefaultRunContext) launched.run().context())
        .covers()
        .ifPresent(interval -> times.addAll(List.of(interval.start(), interval.end())));
    for (int day = 0; day < 7; day++) {
      times.add(WEEK.plus(Duration.ofDays(day)));
    }
    return times;
  }

  private void check(TimeShift shift, String condition, String wayOut) {
    Optional<String> change = change(plan.withJob(shift.around(plan.job())));
    if (change.isEmpty()) {
      return;
    }
    if (shift.readers().isEmpty()) {
      throw trials.untestable(
          "its runs differ for another reason, such as a random value, the run's id or a database's now(): "
              + change.get()
              + "\nName columns that are meant to differ in ignoringColumns, and reset stand-ins in beforeEachTrial.");
    }
    String doubt =
        change(plan).isPresent()
            ? " Runs also differ under the real clock, so look for an exact time or a random value."
            : "";
    throw trials.disproved(
        "with %s, %s\nIt was read at %s. %s, or name columns that are meant to differ in ignoringColumns.%s"
            .formatted(condition, change.get(), String.join(", ", shift.readers()), wayOut, doubt));
  }

  private Optional<String> change(LaunchSpec variant) {
    trials.rewind();
    ObservedLaunch launched = trials.launch(variant, LaunchInterceptor.NONE);
    return launched.result().exitCode() == ExitCode.OK
        ? expected.firstChange(SandboxSnapshot.of(plan, launched).effects(launched))
        : Optional.of("the run did not succeed." + launched.describeEnding());
  }
}
