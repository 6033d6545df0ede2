package dev.penstock.runtime.internal.attempt;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Materialization;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records the runtime's meters. No tag names a run, so their number does not grow with use. */
public record RuntimeMeters(MeterRegistry registry) {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  public void launched(RunResult result) {
    count(
        "pipeline.launches",
        tags(result.run().context()).and("result", result.exitCode().name()),
        1);
  }

  void heartbeatFailed(RunContext context) {
    count("pipeline.heartbeat.failures", tags(context), 1);
  }

  void attempted(LaunchOutcome outcome, Duration time) {
    Attempt attempt = outcome.run().attempts().get(outcome.attempt() - 1);
    Tags pipeline = tags(outcome.run().context());
    // The type is Iterable, since older registries lack the overloads that take Tags.
    Iterable<Tag> tags =
        pipeline
            .and("outcome", attempt.outcome().name())
            .and("class", attempt.failure().map(f -> f.failureClass().name()).orElse("NONE"));
    observe(() -> registry.timer("pipeline.attempts", tags).record(time));
    if (attempt.outcome() != Attempt.Outcome.SUCCEEDED) {
      return;
    }
    for (Materialization output : outcome.run().outputs()) {
      Tags asset = pipeline.and("asset", output.asset());
      count(
          "pipeline.output.records",
          asset.and("publication", output.publication().name()),
          output.recordCount().orElse(0L));
      for (CheckResult check : output.checks()) {
        count("pipeline.checks", asset.and("outcome", check.outcome().name()), 1);
      }
    }
  }

  private static Tags tags(RunContext context) {
    return Tags.of("pipeline", context.pipelineId());
  }

  private void count(String name, Iterable<Tag> tags, long amount) {
    observe(() -> registry.counter(name, tags).increment((double) amount));
  }

  private static void observe(Runnable measurement) {
    try {
      measurement.run();
    } catch (RuntimeException | LinkageError e) {
      LOG.warn("Cannot record a meter: {}", e.toString());
    }
  }
}
