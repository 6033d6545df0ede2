package dev.penstock.testkit;

import dev.penstock.kafka.StreamJob;
import dev.penstock.kafka.Streaming;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.codec.RowEncoder;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.DefinitionLoader;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.testkit.internal.sandbox.GivenInputs;
import dev.penstock.testkit.internal.sandbox.LaunchSpec;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import dev.penstock.testkit.internal.stream.BrokerlessStream;
import dev.penstock.testkit.internal.stream.StreamCrashProof;
import dev.penstock.testkit.internal.stream.StreamPlan;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A stream on plain Kafka in a kit, with the input that it is to read. It needs {@code
 * pipeline-kafka} and {@code kafka-clients} on the classpath. Methods that shape the test return a
 * changed copy. A run and a proof both start at the first record, and leave the kit as they found
 * it.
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
    KafkaConnection.requireClients();
    LoadedDefinition loaded = DefinitionLoader.fromName(definition);
    Optional<StreamSpec> stream = loaded.spec().stream();
    if (stream.filter(it -> it.engine() == StreamSpec.StreamEngine.KAFKA).isEmpty()) {
      throw PipelineException.invalid(
          "Cannot test %s as a stream: %s."
              .formatted(
                  loaded.pipelineId(),
                  stream.isEmpty()
                      ? "it is a batch pipeline. Use kit.job(definition, job)"
                      : "the kit runs no stream on Spark. Run it with PipelineRuntime, on a broker of the test's own"));
    }
    return new TestStream(
        kit.sandbox(),
        new StreamPlan(
            new LaunchSpec(loaded, Streaming.job(job)), job, List.of(), Optional.empty()));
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

  /** Runs the steps on this thread, with no broker, until all are committed or the stream ends. */
  public TestStreamRun run() {
    return new TestStreamRun(BrokerlessStream.run(sandbox, plan));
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
   * Names the broker on which the proof makes and deletes its topics, in place of an embedded one.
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
    StreamCrashProof.prove(sandbox, plan);
  }

  private TestStream with(LaunchSpec launch) {
    return new TestStream(sandbox, plan.with(launch));
  }

  private GivenInputs givens() {
    return new GivenInputs(sandbox, plan.spec());
  }
}
