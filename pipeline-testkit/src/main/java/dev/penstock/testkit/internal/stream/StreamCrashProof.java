package dev.penstock.testkit.internal.stream;

import dev.penstock.runtime.RunResult;
import dev.penstock.testkit.internal.rows.RowDifference;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Kills a stream at each stage of each given step, launches it again, and compares what it wrote.
 */
public final class StreamCrashProof {
  private final TestSandbox sandbox;
  private final StreamPlan plan;
  private final List<StreamPlan.GivenStep> steps;
  private final String claim;

  private StreamCrashProof(TestSandbox sandbox, StreamPlan plan) {
    this.sandbox = sandbox;
    this.plan = plan;
    claim = plan.spec().pipelineId() + " survives crashes";
    steps = atLeastTwo(plan.steps());
  }

  public static void prove(TestSandbox sandbox, StreamPlan plan) {
    new StreamCrashProof(sandbox, plan).prove();
  }

  private void prove() {
    String broker = plan.broker().orElseGet(ChildBroker::address);
    Map<String, List<Map<String, String>>> expected = trial(broker, Optional.empty());
    if (expected.entrySet().stream()
        .allMatch(part -> part.getKey().equals(StreamTrial.LETTERS) || part.getValue().isEmpty())) {
      throw untestable("it wrote no row. Give it input that makes it write.");
    }
    for (CrashStage stage : CrashStage.values()) {
      trial(broker, Optional.of(stage))
          .forEach(
              (part, rows) -> {
                RowDifference<Map<String, String>> difference =
                    RowDifference.between(expected.getOrDefault(part, List.of()), rows);
                if (!difference.isNone()) {
                  throw disproved(
                      stage,
                      "%s changed:%s\nA handler's rows must depend on its record alone, and not on memory or the clock. Name columns that are meant to differ in ignoringColumns, and reset the test's own stand-ins in beforeEachTrial."
                          .formatted(part, difference));
                }
              });
    }
  }

  private Map<String, List<Map<String, String>>> trial(String broker, Optional<CrashStage> stage) {
    plan.launch().reset().run();
    sandbox.save();
    try (StreamTrial trial = new StreamTrial(sandbox, plan, broker)) {
      StreamWorker worker = trial.newWorker().start();
      boolean killed = false;
      for (StreamPlan.GivenStep step : steps) {
        // A takeover has most to do when its predecessor has left a transaction open.
        Optional<CrashStage> first =
            stage.map(it -> it.isTakeover() ? CrashStage.BEFORE_COMMIT : it);
        if (first.isPresent()) {
          worker.freezeAt(first.get(), 0);
        }
        trial.feed(step);
        trial.await(worker);
        for (Optional<CrashStage> next = stage.filter(CrashStage::isTakeover);
            worker.isFrozen();
            next = Optional.empty()) {
          killed = true;
          trial.kill(worker);
          worker = trial.newWorker();
          if (next.isPresent()) {
            worker.freezeAt(next.get(), 0);
          }
          trial.await(worker.start());
        }
        requireRunning(worker, stage);
      }
      if (stage.isPresent() && !killed) {
        throw untestable("it never got to the point " + stage.get().moment() + ".");
      }
      return trial.results();
    } finally {
      sandbox.restore();
    }
  }

  private void requireRunning(StreamWorker worker, Optional<CrashStage> stage) {
    if (worker.hasEnded()) {
      RunResult result = worker.result();
      String ending = "\n" + result.summary().strip();
      AssertionError failure =
          stage.isPresent()
              ? disproved(stage.get(), "it did not get through its input." + ending)
              : untestable("it does not get through its input even when left alone." + ending);
      result.cause().ifPresent(failure::addSuppressed);
      throw failure;
    }
  }

  /** What a handler keeps in memory shows only if a crash comes between two of its records. */
  private List<StreamPlan.GivenStep> atLeastTwo(List<StreamPlan.GivenStep> given) {
    if (given.size() > 1) {
      return given;
    }
    List<StreamPlan.GivenRecord> records =
        given.stream().flatMap(step -> step.records().stream()).toList();
    if (records.size() < 2) {
      throw untestable("no crash could come between two of its records. Give it at least two.");
    }
    String asset = given.get(0).asset();
    int half = records.size() / 2;
    return List.of(
        new StreamPlan.GivenStep(asset, records.subList(0, half)),
        new StreamPlan.GivenStep(asset, records.subList(half, records.size())));
  }

  private AssertionError untestable(String cause) {
    return new AssertionError("Cannot prove that " + claim + ": " + cause);
  }

  private AssertionError disproved(CrashStage stage, String cause) {
    return new AssertionError(
        "It is not true that " + claim + ": when it was killed " + stage.moment() + ", " + cause);
  }
}
