package dev.penstock.testkit.internal.stream;

import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.LogSpec;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.spi.sink.WriteMode;
import dev.penstock.testkit.internal.sandbox.GivenInputs;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Gives a stream topics of a test's own, all on one connection, and all inputs in JSON. */
final class StreamRedirector {
  /** It is no name that a definition is likely to give to a database. */
  private static final String CONNECTION = "testkit-kafka";

  /** The variable that says where that connection leads. */
  static final String VARIABLE = "PIPELINE_CONNECTION_" + NameRules.asVariable(CONNECTION);

  private static final Duration SHORTEST_STEP = Duration.ofMillis(10);
  private static final Duration ENGINE_STEP = Duration.ofMillis(200);
  private static final int MAX_ATTEMPTS = 100;

  private StreamRedirector() {}

  /** The topic that stands in for an input or an output. */
  static String topic(String pipelineId, String asset) {
    return pipelineId + "." + UniqueIds.digest(asset).substring(0, 8);
  }

  /**
   * Redirects a definition.
   *
   * @param onBroker whether the stream is to run on a real broker, where it has no schema registry
   *     and must get through its steps quickly
   */
  static LoadedDefinition of(
      TestSandbox sandbox, LoadedDefinition definition, String pipelineId, boolean onBroker) {
    PipelineSpec spec = definition.spec();
    StreamSpec stream = spec.stream().orElseThrow();
    GivenInputs givens = new GivenInputs(sandbox, spec);
    return new LoadedDefinition(
        new PipelineSpec(
            pipelineId,
            spec.owner(),
            spec.version(),
            spec.program(),
            spec.inputs().stream()
                .map(input -> givens.isTopic(input) ? input(input, pipelineId) : input)
                .toList(),
            spec.outputs().stream().map(output -> output(output, pipelineId, onBroker)).toList(),
            spec.timeline(),
            spec.schedule(),
            spec.policies(),
            new PipelineSpec.RunLimits(
                Optional.empty(), spec.limits().lease(), MAX_ATTEMPTS, Optional.empty()),
            spec.deadLetters(),
            spec.afterPublish(),
            Optional.empty(),
            spec.logs().map(LogSpec::inHome),
            Optional.of(
                new StreamSpec(
                    stream.engine(),
                    onBroker ? shortStep(stream) : stream.step(),
                    stream.window(),
                    stream.lateness(),
                    stream.idle(),
                    stream.maxLag(),
                    false,
                    stream.judgedAfterwards(),
                    stream
                        .spark()
                        .map(
                            it ->
                                new StreamSpec.SparkSettings(Optional.empty(), it.maxRecords()))))),
        definition.folder());
  }

  /** The connections of the outputs that are tables. */
  static List<String> databases(PipelineSpec spec) {
    return spec.outputs().stream()
        .filter(output -> !output.isTopic())
        .flatMap(output -> output.connection().stream())
        .distinct()
        .toList();
  }

  /** The other engines do work for each step, even for an empty one. */
  private static Duration shortStep(StreamSpec stream) {
    return stream.engine() == StreamSpec.StreamEngine.KAFKA ? SHORTEST_STEP : ENGINE_STEP;
  }

  private static InputSpec input(InputSpec input, String pipelineId) {
    String topic = topic(pipelineId, input.asset());
    return new InputSpec(
        input.asset(),
        false,
        0,
        input.onMissing(),
        Optional.of(topic),
        Optional.empty(),
        Optional.of(
            new StreamSpec.TopicInput(
                topic,
                CONNECTION,
                StreamSpec.RecordFormat.JSON,
                input.topic().flatMap(StreamSpec.TopicInput::eventTime))));
  }

  private static OutputSpec output(OutputSpec output, String pipelineId, boolean asJson) {
    if (!output.isTopic()) {
      return output;
    }
    StreamSpec.StreamedOutput streamed = output.streamed().orElseThrow();
    StreamSpec.TopicEncoding json =
        new StreamSpec.TopicEncoding(
            StreamSpec.RecordFormat.JSON, streamed.topic().orElseThrow().key(), Optional.empty());
    return new OutputSpec(
        output.asset(),
        output.sink(),
        Optional.of(topic(pipelineId, output.asset())),
        Optional.of(
            new OutputSpec.TableSpec(
                CONNECTION,
                WriteMode.APPEND,
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty())),
        output.partitionKey(),
        output.lastPartitions(),
        output.contract(),
        output.format(),
        output.encoding(),
        output.nullValues(),
        output.checkedElsewhere(),
        output.retention(),
        output.registerTable(),
        output.checks(),
        output.customSink(),
        Optional.of(
            asJson
                ? new StreamSpec.StreamedOutput(streamed.eventTime(), Optional.of(json))
                : streamed));
  }
}
