package dev.penstock.kafka.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.internal.attempt.TestHarness;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Commits records in Kafka transactions, each with a marker that says how far the writer has come.
 * The markers go to one partition of a compacted topic. It is used by one thread at a time.
 */
public final class MarkerTransactions<M> implements AutoCloseable {
  private static final byte[] KEY = "marker".getBytes(UTF_8);
  private static final Duration READ_LIMIT = Duration.ofMinutes(2);

  private final KafkaCluster cluster;
  private final String transactionalId;
  private final TopicPartition markers;
  private final Class<M> type;
  private volatile @Nullable Producer<byte[], byte[]> producer;

  private MarkerTransactions(
      KafkaCluster cluster, String transactionalId, TopicPartition markers, Class<M> type) {
    this.cluster = cluster;
    this.transactionalId = transactionalId;
    this.markers = markers;
    this.type = type;
  }

  /** The transactions of a stream's steps. */
  public static MarkerTransactions<StepMarker> ofSteps(KafkaCluster cluster, StreamTopics topics) {
    return new MarkerTransactions<>(
        cluster,
        topics.steps(),
        new TopicPartition(topics.steps(), StreamTopics.MARKER_PARTITION),
        StepMarker.class);
  }

  /** The transactions of a stream's replays, whose marker is a position in its dead letters. */
  public static MarkerTransactions<StreamPosition> ofReplays(
      KafkaCluster cluster, StreamTopics topics) {
    return new MarkerTransactions<>(
        cluster,
        topics.retry(),
        new TopicPartition(topics.steps(), StreamTopics.REPLAY_PARTITION),
        StreamPosition.class);
  }

  /**
   * Ends the open transaction of any earlier writer, keeps that writer from committing another, and
   * only then reads the last marker.
   *
   * @param limits those of the topics that will be written
   */
  public Optional<M> fence(Collection<TopicLimits> limits) {
    close();
    Producer<byte[], byte[]> next =
        watched(
            cluster.producer(
                transactionalId,
                limits.stream()
                    .min(Comparator.comparingInt(TopicLimits::batchBytes))
                    .orElse(TopicLimits.DEFAULT)));
    producer = next;
    next.initTransactions();
    return lastBefore(cluster.logEnds(List.of(markers.topic())));
  }

  /** The last marker that is committed by now. Without a fence, another may follow at once. */
  public Optional<M> peek() {
    return lastBefore(cluster.ends(List.of(markers.topic())));
  }

  /** Starts a transaction, to which the caller sends its records. */
  public Producer<byte[], byte[]> begin() {
    Producer<byte[], byte[]> fenced = requireNonNull(producer);
    fenced.beginTransaction();
    return fenced;
  }

  /**
   * Adds the marker and commits. If it throws, the outcome is unknown until the next {@link
   * #fence}.
   */
  public void commit(M marker) {
    Producer<byte[], byte[]> fenced = requireNonNull(producer);
    // A send that fails makes the commit fail.
    Future<?> unused =
        fenced.send(
            new ProducerRecord<>(
                markers.topic(),
                markers.partition(),
                KEY,
                JsonCodec.write(marker).getBytes(UTF_8)));
    fenced.commitTransaction();
  }

  @Override
  public void close() {
    Producer<byte[], byte[]> last = producer;
    if (last != null) {
      KafkaCluster.discard(last);
    }
  }

  /**
   * Reads ever longer tails, since the part that is not yet compacted may hold many thousands of
   * markers.
   */
  private Optional<M> lastBefore(StreamPosition ends) {
    long end = Positions.offset(ends, markers).orElseThrow();
    if (end == 0) {
      return Optional.empty();
    }
    long first =
        Positions.offset(cluster.earliest(List.of(markers.topic())), markers).orElseThrow();
    try (RangeReader reader = new RangeReader(cluster, READ_LIMIT)) {
      for (long tail = 16; ; tail *= 16) {
        long from = Math.max(first, end - tail);
        Deque<byte[]> found = new ArrayDeque<>();
        reader.read(
            markers,
            from,
            end,
            record -> {
              if (Arrays.equals(record.key(), KEY) && record.value() != null) {
                found.poll();
                found.add(record.value());
              }
            });
        if (!found.isEmpty() || from == first) {
          return found.stream()
              .findAny()
              .map(json -> JsonCodec.read(new String(json, UTF_8), type));
        }
      }
    }
  }

  @SuppressWarnings("unchecked")
  private static Producer<byte[], byte[]> watched(Producer<byte[], byte[]> real) {
    TestHarness harness = TestHarness.current();
    return harness == null ? real : harness.client(Producer.class, real);
  }
}
