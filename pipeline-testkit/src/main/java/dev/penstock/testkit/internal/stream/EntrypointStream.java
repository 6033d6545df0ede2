package dev.penstock.testkit.internal.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.recording.RepartitionBacklog;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.rows.FileRowReader;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import dev.penstock.testkit.internal.sandbox.PolledWait;
import dev.penstock.testkit.internal.sandbox.PublishedRowReader;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Runs a stream of any engine from its main class, on a real broker. It feeds each step once the
 * store has confirmed the one before, and then stops the stream as an operator would.
 */
public final class EntrypointStream {
  /** Spark's first step can take minutes on a build machine that is busy with other work. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

  private static final Duration PAUSE = Duration.ofMillis(100);

  private record ReportedResult(ExitCode exitCode, RunRecord run, String summary)
      implements RunResult {
    @Override
    public boolean wasExecuted() {
      return true;
    }

    @Override
    public Optional<Throwable> cause() {
      return Optional.empty();
    }
  }

  private final TestSandbox sandbox;
  private final StreamPlan plan;
  private final StreamTrial trial;
  private final EntrypointProcess job;
  private final RuntimeStore store;
  private final String pipelineId;

  private EntrypointStream(
      TestSandbox sandbox, StreamPlan plan, StreamTrial trial, EntrypointProcess job) {
    this.sandbox = sandbox;
    this.plan = plan;
    this.trial = trial;
    this.job = job;
    store = RuntimeStore.of(sandbox.store());
    pipelineId = trial.definition().pipelineId();
  }

  /** Launches the stream once, and then puts the sandbox back as it was. */
  public static ObservedStream run(TestSandbox sandbox, StreamPlan plan) {
    String broker = plan.broker().orElseGet(ChildBroker::address);
    sandbox.save();
    // The job's own store has the real time, by which its lease must not have run out.
    sandbox.setClock(Instant.now());
    try (StreamTrial trial = new StreamTrial(sandbox, plan, broker)) {
      Map<String, String> variables = new HashMap<>(trial.variables());
      variables.put("PIPELINE_STORE", sandbox.storeFile().url());
      Path folder = Files.createTempDirectory(sandbox.folder(), "job-");
      try (EntrypointProcess job = new EntrypointProcess(trial.definition(), variables, folder)) {
        return new EntrypointStream(sandbox, plan, trial, job).run();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      sandbox.restore();
    }
  }

  private ObservedStream run() {
    int committedSteps = 0;
    for (StreamPlan.GivenStep step : plan.steps()) {
      trial.feed(step);
      await("has committed step " + (committedSteps + 1), this::hasReadAll);
      if (!hasReadAll()) {
        break;
      }
      committedSteps++;
    }
    await(
        "has started",
        () -> snapshot().holder().filter(StreamStore.StreamHolder::settled).isPresent());
    if (!job.hasEnded() && snapshot().holder().isPresent()) {
      var unused = store.streams().stop(pipelineId, "The test has no more input.");
    }
    await("has stopped", () -> false);
    return observe(committedSteps);
  }

  private boolean hasReadAll() {
    StreamState state = snapshot().state();
    return trial.isAtEnd(state.position()) && RepartitionBacklog.isEmpty(state);
  }

  private StreamStore.StreamSnapshot snapshot() {
    return store.streams().peek(pipelineId);
  }

  /** Also returns when the job has ended. */
  private void await(String what, BooleanSupplier condition) {
    try {
      PolledWait.until(
          "the stream " + plan.spec().pipelineId() + " " + what,
          LONGEST_WAIT,
          PAUSE,
          () -> job.hasEnded() || condition.getAsBoolean());
    } catch (AssertionError e) {
      throw new AssertionError(e.getMessage() + "." + printed(), e);
    }
  }

  private ObservedStream observe(int committedSteps) {
    LaunchReport report = job.report();
    StreamStore.StreamSnapshot stream = snapshot();
    Optional<RunRecord> run = stream.runId().flatMap(store.runs()::find);
    if (run.isEmpty()
        || (report.exitCode() == ExitCode.OK && committedSteps < plan.steps().size())) {
      throw new AssertionError(
          "The stream %s ended before it had read its input.\n%s%s"
              .formatted(plan.spec().pipelineId(), report.text(), printed()));
    }
    if (report.exitCode() != ExitCode.OK) {
      trial.abandon();
    }
    Map<String, List<Map<String, String>>> rows = new HashMap<>();
    Map<String, List<String>> deletedKeys = new HashMap<>();
    PipelineSpec spec = trial.definition().spec();
    for (OutputSpec output : spec.outputs()) {
      if (output.isTopic()) {
        List<ConsumerRecord<byte[], byte[]>> records = trial.records(output.asset());
        rows.put(
            output.asset(),
            records.stream()
                .flatMap(it -> Stream.ofNullable(it.value()))
                .map(FileRowReader::jsonRow)
                .toList());
        deletedKeys.put(
            output.asset(),
            records.stream()
                .filter(it -> it.value() == null)
                .map(it -> new String(it.key(), UTF_8))
                .toList());
      } else {
        rows.put(output.asset(), storedRows(output));
      }
    }
    ObservedLaunch launch =
        new ObservedLaunch(
            sandbox,
            plan.spec(),
            Optional.of(new ReportedResult(report.exitCode(), run.get(), report.text())),
            new SimpleMeterRegistry(),
            List.of(),
            List.of(),
            List.of(),
            job.printed());
    return new ObservedStream(
        launch,
        committedSteps,
        ObservedStream.blockingRules(sandbox, spec),
        stream.state().watermark(),
        rows,
        deletedKeys,
        trial.letters());
  }

  /** Flink makes a folder only for its first row. */
  private List<Map<String, String>> storedRows(OutputSpec output) {
    if (output.connection().isPresent()) {
      return PublishedRowReader.of(
          sandbox, output, store.assets().currentVersions(output.asset(), 1));
    }
    return store
        .upkeep()
        .layout(output.asset())
        .map(layout -> Path.of(layout.location()))
        .filter(Files::exists)
        .map(FileRowReader::of)
        .orElse(List.of());
  }

  private String printed() {
    return job.printed().isBlank() ? "" : "\nThe job printed:\n" + job.printed().strip();
  }
}
