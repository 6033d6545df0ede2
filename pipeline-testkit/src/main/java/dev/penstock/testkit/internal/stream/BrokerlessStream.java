package dev.penstock.testkit.internal.stream;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.sink.RefusedRowsException;
import dev.penstock.kafka.internal.sink.StepSink;
import dev.penstock.kafka.internal.step.JobHandlers;
import dev.penstock.kafka.internal.step.RecordProcessor;
import dev.penstock.kafka.internal.step.StepContent;
import dev.penstock.kafka.internal.step.WatermarkTracker;
import dev.penstock.kafka.internal.table.PostgresSink;
import dev.penstock.quality.internal.stream.WindowGate;
import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.testkit.internal.sandbox.LaunchSpec;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import dev.penstock.testkit.internal.sandbox.PublishedRowReader;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;

/**
 * Runs a stream's steps with no broker. The decoders, the handlers, the gate, the watermark, the
 * store and the sink for tables are the real ones. Each input has one partition.
 */
public final class BrokerlessStream implements Job {

  private final TestSandbox sandbox;
  private final StreamPlan plan;
  private final PipelineSpec spec;
  private final MemoryTopicSink topics;
  private final List<DeadLetter> letters = new ArrayList<>();
  private final Map<String, Long> offsets = new HashMap<>();
  private int committedSteps;
  private Optional<Instant> watermark = Optional.empty();

  private BrokerlessStream(TestSandbox sandbox, StreamPlan plan, PipelineSpec spec) {
    this.sandbox = sandbox;
    this.plan = plan;
    this.spec = spec;
    topics = new MemoryTopicSink(spec);
    spec.inputs().stream()
        .filter(input -> input.topic().isPresent())
        .forEach(input -> offsets.put(topic(input.asset()), 0L));
  }

  /** Launches the stream once, and then puts the sandbox back as it was. */
  public static ObservedStream run(TestSandbox sandbox, StreamPlan plan) {
    LaunchSpec given = plan.launch();
    LoadedDefinition definition =
        StreamRedirector.of(sandbox, given.definition(), plan.spec().pipelineId(), false);
    BrokerlessStream stream = new BrokerlessStream(sandbox, plan, definition.spec());
    sandbox.save();
    // A launch checks that its connections are set up. Nothing connects to this one.
    sandbox.variables().put(StreamRedirector.VARIABLE, "kafka://127.0.0.1:1");
    try {
      return stream.observe(
          ObservedLaunch.of(
              sandbox,
              new LaunchSpec(definition, stream).withRequest(given.request()),
              sandbox.scripts()));
    } finally {
      sandbox.variables().remove(StreamRedirector.VARIABLE);
      sandbox.restore();
    }
  }

  @Override
  public void run(Run given) throws Exception {
    RunServices run = RunServices.of(given);
    StreamSession session = run.stream();
    List<InputTopic> inputs = InputTopic.allOf(spec, run::layoutOf);
    JobHandlers handlers = JobHandlers.of(plan.job().orElseThrow(), run, inputs, topics.codecs());
    WindowGate gate = new WindowGate(spec);
    Map<StepContent.RecordPlace, String> refused = new HashMap<>();
    try (StepSink sink =
        StreamRedirector.databases(spec).isEmpty() ? topics : new PostgresSink(session)) {
      // A table that refuses a row has its step made again, as it has in production.
      while (committedSteps < plan.steps().size()) {
        StreamState state = session.recover(sink);
        sink.verify();
        WatermarkTracker tracker =
            new WatermarkTracker(session.settings(), inputs, state.latest(), sandbox.clock());
        RecordProcessor processor =
            new RecordProcessor(run, handlers, gate, sink::encoder, sandbox.clock(), refused);
        boolean committed = true;
        while (committed && committedSteps < plan.steps().size()) {
          StreamPlan.GivenStep step = plan.steps().get(committedSteps);
          StreamPosition position = read(step, processor);
          StepContent content = processor.finish();
          tracker.advance(content.newest(), position, position);
          committed =
              commit(
                  session,
                  sink,
                  session.decide(
                      content.submission(
                          session.state(), gate, sandbox.clock().instant(), position, tracker)),
                  content,
                  refused);
        }
      }
    }
  }

  private StreamPosition read(StreamPlan.GivenStep step, RecordProcessor processor)
      throws InterruptedException {
    String topic = topic(step.asset());
    long offset = offsets.getOrDefault(topic, 0L);
    for (StreamPlan.GivenRecord record : step.records()) {
      processor.accept(
          step.asset(),
          topic,
          new ConsumerRecord<>(
              topic,
              0,
              offset++,
              record.timestamp().toEpochMilli(),
              TimestampType.CREATE_TIME,
              ConsumerRecord.NULL_SIZE,
              ConsumerRecord.NULL_SIZE,
              record.key(),
              record.value(),
              new RecordHeaders(record.headers()),
              Optional.empty()));
    }
    Map<String, StreamPosition.TopicOffsets> position = new HashMap<>();
    offsets.forEach(
        (name, next) ->
            position.put(
                name,
                new StreamPosition.TopicOffsets(
                    name, Map.of(0, name.equals(topic) ? next + step.records().size() : next))));
    return new StreamPosition(position);
  }

  /** Returns false if a table has refused rows, whose records it then notes. */
  private boolean commit(
      StreamSession session,
      StepSink sink,
      DecidedStep step,
      StepContent content,
      Map<StepContent.RecordPlace, String> refused)
      throws IOException {
    try {
      session.confirm(
          step, sink.commit(step, session.storeId(), content.rows(), content.letters(), () -> {}));
    } catch (RefusedRowsException e) {
      e.reasons().forEach((row, reason) -> refused.putIfAbsent(content.origins().get(row), reason));
      return false;
    }
    offsets.replaceAll(
        (topic, before) -> step.submission().position().offset(topic, 0).orElseThrow());
    for (DeadLetterRecord letter : content.letters()) {
      letters.add(ObservedStream.letter(letter));
    }
    watermark = session.state().watermark();
    committedSteps++;
    return true;
  }

  private ObservedStream observe(ObservedLaunch launch) {
    Map<String, List<Map<String, String>>> rows = new HashMap<>();
    Map<String, List<String>> deletedKeys = new HashMap<>();
    for (OutputSpec output : spec.outputs()) {
      if (output.isTopic()) {
        rows.put(output.asset(), topics.rows(output));
        deletedKeys.put(output.asset(), topics.deletedKeys(output));
      } else {
        rows.put(
            output.asset(),
            PublishedRowReader.of(
                sandbox, output, sandbox.store().assets().currentVersions(output.asset(), 1)));
      }
    }
    return new ObservedStream(
        launch,
        committedSteps,
        ObservedStream.blockingRules(sandbox, spec),
        watermark,
        rows,
        deletedKeys,
        List.copyOf(letters));
  }

  private String topic(String asset) {
    return StreamRedirector.topic(spec.pipelineId(), asset);
  }
}
