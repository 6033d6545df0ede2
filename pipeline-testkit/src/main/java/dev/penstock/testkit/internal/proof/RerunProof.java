package dev.penstock.testkit.internal.proof;

import dev.penstock.runtime.ExitCode;
import dev.penstock.testkit.internal.sandbox.BoundaryTry;
import dev.penstock.testkit.internal.sandbox.LaunchInterceptor;
import dev.penstock.testkit.internal.sandbox.LaunchSpec;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import java.util.Optional;

/** Runs a job, reprocesses it on top of what it left, and compares. */
public final class RerunProof {
  private static final LaunchInterceptor WITHOUT_EFFECTS =
      new LaunchInterceptor() {
        @Override
        public boolean skipsEffects() {
          return true;
        }
      };

  private RerunProof() {}

  public static void prove(TestSandbox sandbox, LaunchSpec plan) {
    try (ProofLaunches trials = new ProofLaunches(sandbox, plan, "is safe to rerun")) {
      SandboxSnapshot start = new SandboxSnapshot(sandbox, plan).outputs().surroundings();
      ObservedLaunch first = trials.requireSuccess(trials.launch(plan, LaunchInterceptor.NONE));
      boolean wrote =
          start
              .firstChange(new SandboxSnapshot(sandbox, plan).outputs().surroundings())
              .isPresent();
      if (!wrote && first.landed().stream().allMatch(call -> call.effect().isPresent())) {
        throw trials.nothingToCompare();
      }
      boolean effects =
          plan.spec().afterPublish().isPresent()
              || first.landed().stream().anyMatch(call -> call.effect().isPresent());
      if (effects && plan.spec().outputs().isEmpty()) {
        throw trials.untestable(
            "it declares no output, and a reprocess repeats its effects by design. Use proveSurvivesCrashes.");
      }
      SandboxSnapshot once = traces(plan, first, !effects);
      if (effects) {
        // A reprocess carries effects out again by design, and they may leave traces anywhere.
        SandboxSnapshot around = new SandboxSnapshot(sandbox, plan).surroundings();
        reprocess(trials, plan, WITHOUT_EFFECTS);
        requireSame(
            trials,
            "after a second run without its effects",
            around.firstChange(new SandboxSnapshot(sandbox, plan).surroundings()));
      }
      ObservedLaunch again = reprocess(trials, plan, LaunchInterceptor.NONE);
      requireSame(trials, "after a second run", once.firstChange(traces(plan, again, !effects)));
    }
  }

  private static ObservedLaunch reprocess(
      ProofLaunches trials, LaunchSpec plan, LaunchInterceptor interceptor) {
    ObservedLaunch again =
        trials.launch(
            plan.withRequest(request -> request.reprocess("To prove that it is safe")),
            interceptor);
    if (again.result().exitCode() != ExitCode.OK) {
      throw trials.disproved("the second run did not succeed." + again.describeEnding());
    }
    for (BoundaryTry write : again.landed()) {
      if (write.effect().isEmpty()) {
        throw trials.disproved(
            "the second run made %s again. Make it an idempotentWrite if that is harmless, or an effect if a reprocess should repeat it."
                .formatted(write.subject()));
      }
    }
    return again;
  }

  private static void requireSame(ProofLaunches trials, String when, Optional<String> change) {
    if (change.isPresent()) {
      throw trials.disproved(
          "%s, %s\nMake it depend on the run's interval and inputs alone, and replace or merge where it appends. Name columns that are meant to differ in ignoringColumns."
              .formatted(when, change.get()));
    }
  }

  private static SandboxSnapshot traces(
      LaunchSpec plan, ObservedLaunch launched, boolean everywhere) {
    SandboxSnapshot traces =
        new SandboxSnapshot(launched.sandbox(), plan).outputs().state(launched);
    return everywhere ? traces.surroundings() : traces;
  }
}
