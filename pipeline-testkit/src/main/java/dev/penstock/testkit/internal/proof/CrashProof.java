package dev.penstock.testkit.internal.proof;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Effect;
import dev.penstock.testkit.internal.sandbox.BoundaryTry;
import dev.penstock.testkit.internal.sandbox.LaunchInterceptor;
import dev.penstock.testkit.internal.sandbox.LaunchSpec;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import dev.penstock.testkit.internal.sandbox.PublishStep;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Kills a job at each boundary call and each step of publishing, launches again, and compares. */
public final class CrashProof {
  private static final int MAX_EFFECTS = 10_000;
  private static final String RESET =
      " If the test has stand-ins of its own, reset them in beforeEachTrial.";

  private final TestSandbox sandbox;
  private final ProofLaunches trials;
  private final LaunchSpec plan;
  private final boolean operator;
  private final ObservedLaunch undisturbed;
  private final SandboxSnapshot expected;

  private CrashProof(TestSandbox sandbox, ProofLaunches trials, LaunchSpec plan, boolean operator) {
    this.sandbox = sandbox;
    this.trials = trials;
    this.plan = plan;
    this.operator = operator;
    undisturbed = trials.requireSuccess(trials.launch(asTry(1), LaunchInterceptor.NONE));
    expected = SandboxSnapshot.of(plan, undisturbed);
  }

  public static void prove(TestSandbox sandbox, LaunchSpec plan, boolean operator) {
    try (ProofLaunches trials = new ProofLaunches(sandbox, plan, "survives crashes")) {
      SandboxSnapshot start = new SandboxSnapshot(sandbox, plan).outputs().surroundings();
      CrashProof proof = new CrashProof(sandbox, trials, plan, operator);
      if (proof.undisturbed.tries().isEmpty() && start.firstChange(proof.expected).isEmpty()) {
        throw trials.nothingToCompare();
      }
      for (BoundaryTry call : proof.undisturbed.tries()) {
        proof.check(new CrashInjector.AtCall(call, false));
        proof.check(new CrashInjector.AtCall(call, true));
      }
      for (PublishStep step : proof.undisturbed.steps()) {
        proof.check(new CrashInjector.AtStep(step));
      }
    }
  }

  private void check(CrashInjector crash) {
    trials.rewind();
    ObservedLaunch killed = trials.launch(asTry(1), crash);
    if (killed.ending().isPresent()) {
      throw trials.untestable(
          "the same launch did not get to %s a second time.%s".formatted(crash.place(), RESET));
    }
    sandbox.advanceClock(plan.spec().limits().lease().plusSeconds(1));
    List<BoundaryTry> landed = new ArrayList<>(killed.landed());
    ObservedLaunch next = trials.launch(asTry(2), LaunchInterceptor.NONE);
    landed.addAll(next.landed());
    // On other threads, several effects may have been under way.
    while (next.result().exitCode() != ExitCode.OK && settle(crash, next, landed)) {
      next = trials.launch(asTry(2), LaunchInterceptor.NONE);
      landed.addAll(next.landed());
    }
    if (next.result().exitCode() != ExitCode.OK) {
      throw trials.disproved(crash + ", the next attempt did not succeed." + next.describeEnding());
    }
    compareWrites(crash, landed);
    Optional<String> change = expected.firstChange(SandboxSnapshot.of(plan, next));
    if (change.isPresent()) {
      throw trials.disproved(
          "%s, %s\nAn attempt must not build on what an earlier one left. Name columns that are meant to differ in ignoringColumns.%s"
              .formatted(crash, change.get(), RESET));
    }
  }

  /** With no date or key, only a later try of the same task finds a finished run done. */
  private LaunchSpec asTry(int number) {
    return plan.withRequest(request -> request.launcher("testkit", "proof", "crash", number));
  }

  /** Settles effects of unknown outcome as an operator would. Returns whether there were any. */
  private boolean settle(CrashInjector crash, ObservedLaunch stuck, List<BoundaryTry> landed) {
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

  private static boolean made(List<BoundaryTry> tries, Effect effect) {
    return tries.stream().anyMatch(call -> call.effect().equals(Optional.of(effect.name())));
  }

  /**
   * Counts writes by source line, since an effect with a new name on each attempt is still a
   * repeat.
   */
  private void compareWrites(CrashInjector crash, List<BoundaryTry> landed) {
    List<BoundaryTry> all = Stream.concat(undisturbed.landed().stream(), landed.stream()).toList();
    for (BoundaryTry write : all) {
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
                .formatted(crash, write.subject(), SafeText.count(found, "time"), wanted, wayOut));
      }
    }
  }

  private static long count(List<BoundaryTry> writes, BoundaryTry like) {
    return writes.stream()
        .filter(it -> it.boundary().equals(like.boundary()) && it.site().equals(like.site()))
        .count();
  }
}
