package dev.penstock.testkit.internal.proof;

import dev.penstock.runtime.ExitCode;
import dev.penstock.testkit.internal.kit.Interference;
import dev.penstock.testkit.internal.kit.Launched;
import dev.penstock.testkit.internal.kit.Plan;
import dev.penstock.testkit.internal.kit.Sandbox;
import dev.penstock.testkit.internal.kit.Try;
import java.util.Optional;

/** Runs a job, reprocesses it on top of what it left, and compares. */
public final class RerunProof {
  private static final Interference WITHOUT_EFFECTS =
      new Interference() {
        @Override
        public boolean skipsEffects() {
          return true;
        }
      };

  private RerunProof() {}

  public static void prove(Sandbox sandbox, Plan plan) {
    try (Trials trials = new Trials(sandbox, plan, "is safe to rerun")) {
      Traces start = new Traces(sandbox, plan).outputs().surroundings();
      Launched first = trials.requireSuccess(trials.launch(plan, Interference.NONE));
      boolean wrote =
          start.firstChange(new Traces(sandbox, plan).outputs().surroundings()).isPresent();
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
      Traces once = traces(plan, first, !effects);
      if (effects) {
        // A reprocess carries effects out again by design, and they may leave traces anywhere.
        Traces around = new Traces(sandbox, plan).surroundings();
        reprocess(trials, plan, WITHOUT_EFFECTS);
        requireSame(
            trials,
            "after a second run without its effects",
            around.firstChange(new Traces(sandbox, plan).surroundings()));
      }
      Launched again = reprocess(trials, plan, Interference.NONE);
      requireSame(trials, "after a second run", once.firstChange(traces(plan, again, !effects)));
    }
  }

  private static Launched reprocess(Trials trials, Plan plan, Interference interference) {
    Launched again =
        trials.launch(
            plan.asking(request -> request.reprocess("To prove that it is safe")), interference);
    if (again.result().exitCode() != ExitCode.OK) {
      throw trials.disproved("the second run did not succeed." + again.story());
    }
    for (Try write : again.landed()) {
      if (write.effect().isEmpty()) {
        throw trials.disproved(
            "the second run made %s again. Make it an idempotentWrite if that is harmless, or an effect if a reprocess should repeat it."
                .formatted(write.subject()));
      }
    }
    return again;
  }

  private static void requireSame(Trials trials, String when, Optional<String> change) {
    if (change.isPresent()) {
      throw trials.disproved(
          "%s, %s\nMake it depend on the run's interval and inputs alone, and replace or merge where it appends. Name columns that are meant to differ in ignoringColumns."
              .formatted(when, change.get()));
    }
  }

  private static Traces traces(Plan plan, Launched launched, boolean everywhere) {
    Traces traces = new Traces(launched.sandbox(), plan).outputs().state(launched);
    return everywhere ? traces.surroundings() : traces;
  }
}
