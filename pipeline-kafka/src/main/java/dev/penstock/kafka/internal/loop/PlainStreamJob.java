package dev.penstock.kafka.internal.loop;

import dev.penstock.kafka.StreamJob;
import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.step.JobHandlers;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.stream.StreamSession;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A stream on plain Kafka, as the job of a run. It mentions no class of Kafka's, so it can say that
 * they are missing.
 *
 * @param stages told of each stage that the loop reaches
 */
public record PlainStreamJob(StreamJob stream, Consumer<StepStage> stages) implements Job {
  @Override
  public void run(Run given) throws Exception {
    RunServices run = RunServices.of(given);
    StreamSession session = run.stream();
    PipelineSpec spec = run.spec();
    if (session.settings().engine() != StreamSpec.StreamEngine.KAFKA) {
      throw PipelineException.invalid(
          "Cannot run %s with Streaming: its definition has 'runtime: %s'. Start it on that engine, or set 'runtime: kafka'."
              .formatted(spec.pipelineId(), session.settings().engine().runtime()));
    }
    List<InputTopic> inputs = InputTopic.allOf(spec, run::layoutOf);
    Optional<StepInput> changes =
        spec.readsChanges()
            ? Optional.of(
                ServiceLookup.require(
                        ChangeCapture.class, "read the changes of a table", "pipeline-debezium")
                    .input(run))
            : Optional.empty();
    Optional<KafkaConnection> connection =
        brokersOf(spec, inputs)
            .map(name -> KafkaConnection.of(session.plugins().connections(), name));
    JobHandlers handlers =
        spec.readsChanges()
            ? JobHandlers.ofChanges(stream, run)
            : JobHandlers.of(
                stream,
                run,
                inputs,
                RecordCodecs.of(connection.orElseThrow(), spec.timeline().zone()));
    StepLoop.run(run, connection, inputs, changes, handlers, stages);
  }

  /** As {@link #connectionOf}, but empty for a stream that reads changes and writes tables. */
  public static Optional<String> brokersOf(PipelineSpec spec, List<InputTopic> inputs) {
    if (!spec.readsChanges()) {
      return Optional.of(connectionOf(spec, inputs));
    }
    if (!inputs.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot start %s: it reads the changes of tables, and its input %s is a topic. Split the pipeline."
              .formatted(spec.pipelineId(), inputs.get(0).asset()));
    }
    return spec.outputs().stream()
        .filter(OutputSpec::isTopic)
        .flatMap(it -> it.connection().stream())
        .findFirst();
  }

  /**
   * The name of the one connection that a stream's topics are on.
   *
   * @throws PipelineException if it reads no topic, or its topics are on several
   */
  public static String connectionOf(PipelineSpec spec, List<InputTopic> inputs) {
    String cannot = "Cannot start " + spec.pipelineId() + ": ";
    if (inputs.isEmpty()) {
      throw PipelineException.invalid(
          cannot
              + "none of its inputs is a topic. Give one a 'topic', or name an asset that a stream writes to a topic.");
    }
    List<String> names =
        Stream.concat(
                inputs.stream().map(InputTopic::connection),
                spec.outputs().stream()
                    .filter(OutputSpec::isTopic)
                    .flatMap(it -> it.connection().stream()))
            .distinct()
            .toList();
    if (names.size() > 1) {
      throw PipelineException.invalid(
          cannot
              + "its topics are on the connections "
              + String.join(" and ", names)
              + ". Use the same name for all, or split the pipeline.");
    }
    if (inputs.stream().map(InputTopic::topic).distinct().count() < inputs.size()) {
      throw PipelineException.invalid(cannot + "two of its inputs are the same topic. Remove one.");
    }
    return names.get(0);
  }
}
