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
      // A reprocess carries effects out again by design, and they may leave traces anywhere.
      boolean everywhere =
          plan.spec().afterPublish().isEmpty()
              && first.landed().stream().noneMatch(call -> call.effect().isPresent());
      Traces once = traces(plan, first, everywhere);
      if (!everywhere && plan.spec().outputs().isEmpty()) {
        throw trials.untestable(
            "it declares no output, and a reprocess repeats its effects by design. Use proveSurvivesCrashes.");
      }
      Launched second =
          trials.launch(
              plan.asking(request -> request.reprocess("To prove that it is safe")),
              Interference.NONE);
      if (second.result().exitCode() != ExitCode.OK) {
        throw trials.disproved("the second run did not succeed." + second.story());
      }
      Optional<String> change = once.firstChange(traces(plan, second, everywhere));
      if (change.isPresent()) {
        throw trials.disproved(
            "after a second run, "
                + change.get()
                + "\nMake it depend on the run's interval and inputs alone, and replace or merge where it appends. Name columns that are meant to differ in ignoringColumns.");
      }
      for (Try write : second.landed()) {
        if (write.effect().isEmpty()) {
          throw trials.disproved(
              "the second run made %s again. Make it an idempotentWrite if that is harmless, or an effect if a reprocess should repeat it."
                  .formatted(write.subject()));
        }
      }
    }
  }

  private static Traces traces(Plan plan, Launched launched, boolean everywhere) {
    Traces traces = new Traces(launched.sandbox(), plan).outputs().state(launched);
    return everywhere ? traces.surroundings() : traces;
  }
}
