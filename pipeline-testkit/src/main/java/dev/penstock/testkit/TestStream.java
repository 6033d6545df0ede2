package dev.penstock.testkit;

import dev.penstock.kafka.StreamJob;
import dev.penstock.kafka.Streaming;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.codec.RowEncoder;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.DefinitionLoader;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.testkit.internal.sandbox.GivenInputs;
import dev.penstock.testkit.internal.sandbox.LaunchSpec;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import dev.penstock.testkit.internal.stream.BrokerlessStream;
import dev.penstock.testkit.internal.stream.EntrypointStream;
import dev.penstock.testkit.internal.stream.StreamCrashProof;
import dev.penstock.testkit.internal.stream.StreamPlan;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A stream in a kit, with the input that it is to read. It needs {@code pipeline-kafka} and {@code
 * kafka-clients} on the classpath. Methods that shape the test return a changed copy. A run and a
 * proof both start at the first record, and leave the kit as they found it.
 */
public final class TestStream {
  private final TestSandbox sandbox;
  private final StreamPlan plan;

  private TestStream(TestSandbox sandbox, StreamPlan plan) {
    this.sandbox = sandbox;
    this.plan = plan;
  }

  // This is no method of PipelineKit, which would then need Kafka's jar wherever it is reflected
  // on.
  /**
   * A stream whose definition is in a file or at {@code classpath:NAME}. Its topics and databases
   * are the kit's, whatever the definition says.
   *
   * @throws PipelineException if the definition is not that of a stream on plain Kafka
   */
  public static TestStream of(PipelineKit kit, String definition, StreamJob job) {
    LoadedDefinition loaded = load(definition);
    StreamSpec.StreamEngine engine = loaded.spec().stream().orElseThrow().engine();
    if (engine != StreamSpec.StreamEngine.KAFKA) {
      throw PipelineException.invalid(
          "Cannot test %s with a StreamJob: it has 'runtime: %s'. Use TestStream.of(kit, definition)."
              .formatted(loaded.pipelineId(), engine.runtime()));
    }
    return new TestStream(
        kit.sandbox(),
        new StreamPlan(
            new LaunchSpec(loaded, Streaming.job(job)),
            Optional.of(job),
            List.of(),
            Optional.empty()));
  }

  /**
   * A stream on any engine. Each {@link #run} starts the definition's {@code entrypoint} in a JVM
   * of its own, with the tests' classpath, the kit's store, and throwaway topics on a real broker.
   *
   * @throws PipelineException if the definition is not that of a stream, or has no entrypoint
   */
  public static TestStream of(PipelineKit kit, String definition) {
    LoadedDefinition loaded = load(definition);
    if (loaded.spec().program().entrypoint().isEmpty()) {
      throw PipelineException.invalid(
          "Cannot test %s: its definition names no main class. Add an 'entrypoint'."
              .formatted(loaded.pipelineId()));
    }
    Job elsewhere =
        run -> {
          throw new IllegalStateException("This job runs in another JVM.");
        };
    return new TestStream(
        kit.sandbox(),
        new StreamPlan(
            new LaunchSpec(loaded, elsewhere), Optional.empty(), List.of(), Optional.empty()));
  }

  private static LoadedDefinition load(String definition) {
    KafkaConnection.requireClients();
    LoadedDefinition loaded = DefinitionLoader.fromName(definition);
    if (!loaded.spec().isStream()) {
      throw PipelineException.invalid(
          "Cannot test %s as a stream: it is a batch pipeline. Use kit.job(definition, job)."
              .formatted(loaded.pipelineId()));
    }
    if (loaded.spec().readsChanges()) {
      throw PipelineException.invalid(
          "Cannot test %s as a stream: the kit has no stand-in for a table's changes. Run it with PipelineRuntime on a database of the test's own."
              .formatted(loaded.pipelineId()));
    }
    return loaded;
  }

  /**
   * Adds a step, in which these records of an input arrive.
   *
   * @param records each is a {@link TestRecord}, or a value as {@link TestRecord#of} takes it
   */
  public TestStream step(String asset, Object... records) {
    givens().requireTopic(asset);
    RowEncoder json = plan.jsonEncoder(asset);
    Instant now = sandbox.clock().instant();
    return new TestStream(
        sandbox,
        plan.with(
            new StreamPlan.GivenStep(
                asset,
                Stream.of(records)
                    .map(
                        it ->
                            (it instanceof TestRecord record ? record : TestRecord.of(it))
                                .encode(json, now))
                    .toList())));
  }

  /**
   * Publishes a copy of a file, or of a folder's files, as an input that the job looks things up
   * in.
   */
  public TestStream givenPublished(String asset, Path data) {
    givens().published(asset, Optional.empty(), data);
    return this;
  }

  /** Points an external input that is not a topic at a path, a URI or a table. */
  public TestStream givenExternal(String asset, String location) {
    givens().external(asset, location);
    return this;
  }

  /**
   * Runs the steps until all are committed or the stream ends. A {@link StreamJob} runs on this
   * thread, with no broker.
   *
   * @throws AssertionError if an entrypoint ends before it has opened a run
   */
  public TestStreamRun run() {
    return new TestStreamRun(
        plan.job().isPresent()
            ? BrokerlessStream.run(sandbox, plan)
            : EntrypointStream.run(sandbox, plan));
  }

  /** Has the proof leave out columns that are meant to differ, such as {@code loaded_at}. */
  public TestStream ignoringColumns(String... columns) {
    return with(plan.launch().withIgnoredColumns(List.of(columns)));
  }

  /** Has the proof call this before each trial, to reset the test's own stand-ins. */
  public TestStream beforeEachTrial(Runnable reset) {
    return with(plan.launch().withReset(reset));
  }

  /**
   * Names the broker on which the kit makes and deletes its topics, in place of an embedded one.
   *
   * @param bootstrapServers such as {@code localhost:9092}, with no authentication
   */
  public TestStream useKafka(String bootstrapServers) {
    return new TestStream(sandbox, plan.withBroker(bootstrapServers));
  }

  /**
   * Runs the stream on a real broker, first undisturbed, and then killed and launched again at each
   * stage of each step. Proves that its rows and dead letters stay the same, in any order.
   *
   * @throws AssertionError if they differ, and also if the proof could not have shown that
   */
  public void proveSurvivesCrashes() {
    if (plan.job().isEmpty()) {
      throw PipelineException.invalid(
          "Cannot prove that %s survives crashes: the proof stops a job at exact points, which it can do only on plain Kafka and in this JVM. Use TestStream.of(kit, definition, job)."
              .formatted(plan.spec().pipelineId()));
    }
    StreamCrashProof.prove(sandbox, plan);
  }

  private TestStream with(LaunchSpec launch) {
    return new TestStream(sandbox, plan.with(launch));
  }

  private GivenInputs givens() {
    return new GivenInputs(sandbox, plan.spec());
  }
}
