package dev.penstock.testkit.internal.sandbox;

import dev.penstock.lineage.internal.EventExport;
import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.rows.FileRowReader;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One launch in a sandbox, and what was seen of it.
 *
 * @param ending empty if the worker was killed
 * @param landed the writes that must not be made twice, and were made
 * @param printed what its commands wrote to either stream
 */
public record ObservedLaunch(
    TestSandbox sandbox,
    PipelineSpec spec,
    Optional<RunResult> ending,
    MeterRegistry meters,
    List<BoundaryTry> tries,
    List<BoundaryTry> landed,
    List<PublishStep> steps,
    String printed) {

  /** Launches as a new process would: with a runtime, meters and thresholds of its own. */
  public static ObservedLaunch of(
      TestSandbox sandbox, LaunchSpec plan, LaunchInterceptor interceptor) {
    RunRequest.Builder request =
        RunRequest.builder(LocationRedirector.of(plan.definition(), sandbox));
    plan.request().accept(request);
    for (OutputSpec output : plan.spec().outputs()) {
      output.connection().filter(name -> !output.isTopic()).ifPresent(sandbox.databases()::get);
    }
    LaunchHarness harness = new LaunchHarness(sandbox, interceptor);
    MeterRegistry meters = new SimpleMeterRegistry();
    PipelineRuntime runtime =
        PipelineRuntime.builder(KillableStore.of(sandbox.store(), harness))
            .variables(sandbox.environment())
            .meterRegistry(meters)
            .build();
    Job job = plan.isCommand() ? plan.job() : killable(plan.job(), harness);
    Optional<RunResult> ending;
    try {
      ending = Optional.of(harness.launch(() -> runtime.execute(request.build(), job)));
    } catch (WorkerDeath e) {
      ending = Optional.empty();
    }
    return new ObservedLaunch(
        sandbox,
        plan.spec(),
        ending,
        meters,
        harness.tries(),
        harness.landed(),
        harness.steps(),
        harness.printed());
  }

  /**
   * Wraps a job so that, even if it catches its death, nothing is sealed and no stack is logged.
   */
  private static Job killable(Job job, LaunchHarness harness) {
    return run -> {
      harness.watch(RunServices.of(run));
      try {
        job.run(run);
      } catch (Exception | Error e) {
        if (!harness.isDead()) {
          throw e;
        }
      }
      if (harness.isDead()) {
        throw new JobFailure(FailureClass.TRANSIENT, "The testkit has killed this worker.");
      }
    };
  }

  public RunResult result() {
    return ending.orElseThrow();
  }

  public RunRecord run() {
    return result().run();
  }

  /** Describes how the launch ended, for the end of a failed assertion's message. */
  public String describeEnding() {
    String threw = result().cause().map(thrown -> "\nThe job threw " + thrown).orElse("");
    String output =
        printed.isBlank()
            ? ""
            : "\nThe " + (spec.isStream() ? "job" : "command") + " printed:\n" + printed.strip();
    return "\n" + result().summary().strip() + threw + output;
  }

  /** The events of all the run's attempts, under the test's settings and not the process's. */
  public List<String> lineage() {
    List<String> events = new ArrayList<>();
    EventExport.export(
        RuntimeStore.of(sandbox.store()).outbox(),
        Optional.of(run().runId()),
        LineageConfig.of(sandbox.environment()),
        events::add);
    return events;
  }

  public List<DeadLetter> deadLetters() {
    return run().deadLetterFile().stream()
        .flatMap(file -> FileRowReader.of(Path.of(file)).stream())
        .<DeadLetter>map(
            row ->
                new RejectedRecord(
                    row.getOrDefault("position", ""),
                    row.getOrDefault("reason", ""),
                    row.getOrDefault("content", "")))
        .toList();
  }

  /** A dead letter as a test sees it. */
  public record RejectedRecord(String position, String reason, String content)
      implements DeadLetter {}
}
