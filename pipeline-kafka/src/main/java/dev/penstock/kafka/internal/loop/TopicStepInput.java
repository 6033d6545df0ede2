package dev.penstock.kafka.internal.loop;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.StartingOffsets;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.step.RecordProcessor;
import dev.penstock.kafka.internal.step.StepContent;
import dev.penstock.kafka.internal.step.WatermarkTracker;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.stream.StreamSession;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Topics as the input of the plain engine, together with the stream's retry topic. */
final class TopicStepInput implements StepInput {
  private final RunServices run;
  private final StreamSession session;
  private final KafkaCluster cluster;
  private final List<InputTopic> inputs;
  private final StartingOffsets offsets;

  TopicStepInput(RunServices run, KafkaCluster cluster, List<InputTopic> inputs) {
    this.run = run;
    this.cluster = cluster;
    this.inputs = inputs;
    session = run.stream();
    offsets =
        new StartingOffsets(
            cluster,
            new StreamTopics(run.spec().pipelineId()),
            inputs.stream().map(InputTopic::topic).toList(),
            false);
  }

  @Override
  public void verify() {
    cluster.describe(offsets.inputs());
  }

  @Override
  public StepReader open(StreamState state, Optional<StreamPosition> committed) {
    WatermarkTracker watermark =
        new WatermarkTracker(session.settings(), inputs, state.latest(), InstantSource.system());
    Optional<StreamOrders.ResetOrder> reset = state.orders().approvedReset();
    boolean atLatest = session.settings().startsAtLatest();
    StreamPosition start =
        reset
            .map(
                order -> offsets.reset(order.target(), state.resumePosition(), committed, atLatest))
            .orElseGet(() -> offsets.resume(state.resumePosition(), atLatest));
    if (reset.isPresent()) {
      watermark.forget();
    }
    return new TopicStepReader(start, watermark);
  }

  @Override
  public InputMonitor monitor() {
    return new InputMonitor(run, cluster, offsets.topics());
  }

  private final class TopicStepReader implements StepReader {
    private final StreamPosition start;
    private final WatermarkTracker watermark;
    private final PartitionReader partitions;

    /** The ends of the topics as the last commit saw them, which show partitions that are new. */
    private StreamPosition ends = StreamPosition.NONE;

    TopicStepReader(StreamPosition start, WatermarkTracker watermark) {
      this.start = start;
      this.watermark = watermark;
      partitions = new PartitionReader(cluster, inputs, start);
    }

    @Override
    public StepEnd start() {
      return new StepEnd(start, watermark.current(), watermark.restorePoint());
    }

    @Override
    public StreamPosition position() {
      return partitions.position();
    }

    @Override
    public boolean limit(Optional<StreamPosition> until) {
      partitions.limit(until);
      return until.isPresent();
    }

    @Override
    public boolean isAtLimit() {
      return partitions.isAtLimit();
    }

    @Override
    public boolean isBefore(StepContent.RecordPlace place, StreamPosition confirmed) {
      return place.offset() < confirmed.offset(place.topic(), place.partition()).orElse(0L);
    }

    @Override
    public void read(Duration wait, RecordProcessor processor, BooleanSupplier isFull)
        throws InterruptedException {
      partitions.read(wait, processor, isFull);
    }

    @Override
    public Supplier<StepEnd> endStep(StepContent content, Map<String, StepRange> upstream) {
      partitions.discover(ends);
      StreamPosition position = partitions.position();
      return () -> {
        // Only ends that are fetched after the reading can show that a partition is fully read, and
        // that the records were of the same topic.
        ends = cluster.logEnds(offsets.topics());
        ends.topics()
            .forEach(
                (name, topic) ->
                    offsets.requireSameTopic(session.state().position(), name, topic.topicId()));
        watermark.upstream(upstream);
        watermark.upstream(session.upstream());
        Optional<Instant> mark = watermark.advance(content.newest(), position, ends);
        return new StepEnd(position, mark, watermark.restorePoint());
      };
    }

    @Override
    public void close() {
      partitions.close();
    }
  }
}
