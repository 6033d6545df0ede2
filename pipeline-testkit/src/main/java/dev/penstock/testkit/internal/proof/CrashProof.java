package dev.penstock.testkit.internal.proof;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.store.Effect;
import dev.penstock.testkit.internal.kit.Interference;
import dev.penstock.testkit.internal.kit.Launched;
import dev.penstock.testkit.internal.kit.Plan;
import dev.penstock.testkit.internal.kit.Sandbox;
import dev.penstock.testkit.internal.kit.Step;
import dev.penstock.testkit.internal.kit.Try;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Kills a job at each boundary call and each step of publishing, launches again, and compares. */
public final class CrashProof {
  private static final int MAX_EFFECTS = 10_000;
  private static final String RESET =
      " If the test has stand-ins of its own, reset them in beforeEachTrial.";

  private final Sandbox sandbox;
  private final Trials trials;
  private final Plan plan;
  private final boolean operator;
  private final Launched undisturbed;
  private final Traces expected;

  private CrashProof(Sandbox sandbox, Trials trials, Plan plan, boolean operator) {
    this.sandbox = sandbox;
    this.trials = trials;
    this.plan = plan;
    this.operator = operator;
    undisturbed = trials.requireSuccess(trials.launch(asTry(1), Interference.NONE));
    expected = Traces.of(plan, undisturbed);
  }

  public static void prove(Sandbox sandbox, Plan plan, boolean operator) {
    try (Trials trials = new Trials(sandbox, plan, "survives crashes")) {
      Traces start = new Traces(sandbox, plan).outputs().surroundings();
      CrashProof proof = new CrashProof(sandbox, trials, plan, operator);
      if (proof.undisturbed.tries().isEmpty() && start.firstChange(proof.expected).isEmpty()) {
        throw trials.nothingToCompare();
      }
      for (Try call : proof.undisturbed.tries()) {
        proof.check(new Crash.AtCall(call, false));
        proof.check(new Crash.AtCall(call, true));
      }
      for (Step step : proof.undisturbed.steps()) {
        proof.check(new Crash.AtStep(step));
      }
    }
  }

  private void check(Crash crash) {
    trials.rewind();
    Launched killed = trials.launch(asTry(1), crash);
    if (killed.ending().isPresent()) {
      throw trials.untestable(
          "the same launch did not get to %s a second time.%s".formatted(crash.place(), RESET));
    }
    sandbox.clock().advance(plan.spec().limits().lease().plusSeconds(1));
    List<Try> landed = new ArrayList<>(killed.landed());
    Launched next = trials.launch(asTry(2), Interference.NONE);
    landed.addAll(next.landed());
    // On other threads, several effects may have been under way.
    while (next.result().exitCode() != ExitCode.OK && settle(crash, next, landed)) {
      next = trials.launch(asTry(2), Interference.NONE);
      landed.addAll(next.landed());
    }
    if (next.result().exitCode() != ExitCode.OK) {
      throw trials.disproved(crash + ", the next attempt did not succeed." + next.story());
    }
    compareWrites(crash, landed);
    Optional<String> change = expected.firstChange(Traces.of(plan, next));
    if (change.isPresent()) {
      throw trials.disproved(
          "%s, %s\nAn attempt must not build on what an earlier one left. Name columns that are meant to differ in ignoringColumns.%s"
              .formatted(crash, change.get(), RESET));
    }
  }

  /** With no date or key, only a later try of the same task finds a finished run done. */
  private Plan asTry(int number) {
    return plan.asking(request -> request.launcher("testkit", "proof", "crash", number));
  }

  /** Returns whether there was an effect to settle. */
  private boolean settle(Crash crash, Launched stuck, List<Try> landed) {
    List<Effect> unknown =
        sandbox.store().effects().list(stuck.run().runId(), MAX_EFFECTS).stream()
            .filter(effect -> effect.state() == Effect.State.UNKNOWN)
            .filter(effect -> !made(stuck.tries(), effect))
            .toList();
    for (Effect effect : unknown) {
      if (!operator) {
        throw trials.disproved(
            "%s, the run waits for an operator: nothing told it whether the effect '%s' had landed. It was not repeated. Give it a probe, or accept this with proveSurvivesCrashesWithOperator."
                .formatted(crash, effect.name()));
      }
      sandbox
          .store()
          .effects()
          .settle(stuck.run().runId(), effect.name(), made(landed, effect), "Seen by the testkit");
    }
    return !unknown.isEmpty();
  }

  private static boolean made(List<Try> tries, Effect effect) {
    return tries.stream().anyMatch(call -> call.effect().equals(Optional.of(effect.name())));
  }

  /** By line and not by name, since an effect that is renamed on each attempt is still repeated. */
  private void compareWrites(Crash crash, List<Try> landed) {
    List<Try> all = Stream.concat(undisturbed.landed().stream(), landed.stream()).toList();
    for (Try write : all) {
      long wanted = count(undisturbed.landed(), write);
      long found = count(landed, write);
      String wayOut =
          found < wanted
              ? "Check that its probe says yes only once it has landed." + RESET
              : write.effect().isPresent()
                  ? "Give it the same name on every attempt, and a probe that finds it once it has landed."
                  : "Make it an effect, or an idempotentWrite if repeating it is harmless. If it only fills a staged output, leave it a write, and give it something to stage.";
      if (found != wanted) {
        throw trials.disproved(
            "%s, %s was made %s, not %s. %s"
                .formatted(crash, write.subject(), Plain.count(found, "time"), wanted, wayOut));
      }
    }
  }

  private static long count(List<Try> writes, Try like) {
    return writes.stream()
        .filter(it -> it.boundary().equals(like.boundary()) && it.site().equals(like.site()))
        .count();
  }
}
