package dev.penstock.kafka.internal.sink;

import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.MarkerTransactions;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.client.TopicLimits;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Commits each step to topics in one Kafka transaction. With no outputs, it commits just letters
 * and markers.
 */
public final class TopicStepSink implements StepSink {
  private final KafkaCluster cluster;
  private final StreamTopics own;
  private final PipelineSpec spec;
  private final MarkerTransactions<StepMarker> transactions;
  private final RecordCodecs codecs;

  /** The topic of each output, by asset. */
  private final Map<String, String> topics = new TreeMap<>();

  private Map<String, TopicLimits> limits = Map.of();
  private Map<String, KafkaCluster.TopicShape> shapes = Map.of();

  /**
   * What the last marker says of each output. Every marker names them all, so that one which was
   * made anew is noticed.
   */
  private Map<String, OffsetRanges> last = Map.of();

  private boolean resetting;

  public TopicStepSink(KafkaCluster cluster, PipelineSpec spec, List<AssetLayout> outputs) {
    this.cluster = cluster;
    this.spec = spec;
    own = new StreamTopics(spec.pipelineId());
    transactions = MarkerTransactions.ofSteps(cluster, own);
    codecs = RecordCodecs.of(cluster.connection(), spec.timeline().zone());
    outputs.forEach(layout -> topics.put(layout.asset(), layout.location()));
  }

  @Override
  public Optional<StepMarker> fence(String storeId, StreamState state) {
    List<String> written =
        Stream.concat(topics.values().stream(), Stream.of(own.deadLetters())).toList();
    shapes = cluster.find(written);
    limits = cluster.limits(shapes.keySet());
    Optional<StepMarker> marker = transactions.fence(limits.values());
    last = marker.map(StepMarker::written).orElse(Map.of());
    resetting = state.orders().approvedReset().isPresent();
    return marker;
  }

  @Override
  public OutputEncoder encoder(String asset) {
    String topic = requireNonNull(topics.get(asset));
    return TopicEncoder.of(spec.output(asset).orElseThrow(), topic, codecs, limitsOf(topic));
  }

  @Override
  public void verify() {
    Map<String, KafkaCluster.TopicShape> now =
        cluster.describe(
            Stream.concat(topics.values().stream(), Stream.of(own.deadLetters())).toList());
    topics.forEach(
        (asset, topic) -> {
          OffsetRanges before = last.get(asset);
          if (!resetting
              && before != null
              && before.topic().equals(topic)
              && !before.topicId().equals(requireNonNull(now.get(topic)).id())) {
            throw new JobFailure(
                FailureClass.CONFIG_OR_BUG,
                "Cannot go on with %s: its output topic %s was deleted and made again, so the rows of earlier steps are gone. Choose where to go on: pipeline streams reset %1$s --to earliest|latest|TIME|committed --reason TEXT"
                    .formatted(spec.pipelineId(), topic));
          }
        });
    shapes = now;
  }

  @Override
  public Map<String, OffsetRanges> commit(
      DecidedStep step,
      String storeId,
      List<EncodedRow> rows,
      List<DeadLetterRecord> letters,
      Runnable beforeCommit) {
    Map<String, WrittenOffsets> offsets = new HashMap<>();
    topics.values().forEach(topic -> offsets.put(topic, new WrittenOffsets()));
    Producer<byte[], byte[]> producer = transactions.begin();
    // A send that fails makes the commit fail, so its future is of no use.
    for (EncodedRow each : rows) {
      TopicEncoder.TopicRow row = (TopicEncoder.TopicRow) each;
      Future<?> unused =
          producer.send(
              new ProducerRecord<>(row.topic(), row.key(), row.value()), offsets.get(row.topic()));
    }
    for (DeadLetterRecord letter : letters) {
      Future<?> unused =
          producer.send(letter.fitting(limitsOf(own.deadLetters())).toRecord(own.deadLetters()));
    }
    producer.flush();
    Map<String, OffsetRanges> written = new TreeMap<>();
    topics.forEach(
        (asset, topic) ->
            written.put(
                asset,
                step.submission().reset()
                    ? end(topic)
                    : requireNonNull(offsets.get(topic))
                        .ranges(topic, requireNonNull(shapes.get(topic)).id())));
    beforeCommit.run();
    transactions.commit(step.marker(storeId, written));
    last = written;
    resetting = false;
    return written;
  }

  @Override
  public void close() {
    transactions.close();
  }

  /** From the ends, a store that was restored learns of the rows that it has lost track of. */
  private OffsetRanges end(String topic) {
    StreamPosition.TopicOffsets ends =
        requireNonNull(cluster.logEnds(List.of(topic)).topics().get(topic));
    return new OffsetRanges(topic, ends.topicId(), ends.offsets(), ends.offsets());
  }

  private TopicLimits limitsOf(String topic) {
    TopicLimits known = limits.get(topic);
    return known != null
        ? known
        : requireNonNull(cluster.limits(cluster.describe(List.of(topic)).keySet()).get(topic));
  }

  /**
   * Gathers the offsets that the broker gives to one topic's records. The producer's thread calls
   * it, in order for each partition.
   */
  private static final class WrittenOffsets implements Callback {
    private final Map<Integer, long[]> ranges = new HashMap<>();
    private long[] current = {};
    private int partition = -1;
    private boolean unplaced;

    @Override
    public synchronized void onCompletion(RecordMetadata sent, @Nullable Exception failure) {
      if (failure != null) {
        return;
      }
      if (!sent.hasOffset()) {
        // The broker got a batch twice, and no longer knows where it is.
        unplaced = true;
        return;
      }
      if (sent.partition() != partition) {
        partition = sent.partition();
        current = ranges.computeIfAbsent(partition, any -> new long[] {Long.MAX_VALUE, 0});
      }
      current[0] = Math.min(current[0], sent.offset());
      current[1] = Math.max(current[1], sent.offset() + 1);
    }

    synchronized OffsetRanges ranges(String topic, String topicId) {
      if (unplaced) {
        throw new JobFailure(
            FailureClass.TRANSIENT,
            "Cannot commit to "
                + topic
                + ": Kafka did not say where some rows are. The step is made again.");
      }
      Map<Integer, Long> from = new TreeMap<>();
      Map<Integer, Long> to = new TreeMap<>();
      ranges.forEach(
          (number, range) -> {
            from.put(number, range[0]);
            to.put(number, range[1]);
          });
      return new OffsetRanges(topic, topicId, from, to);
    }
  }
}
