package dev.penstock.spark.internal.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.client.RangeReader;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.client.TopicLimits;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.letter.LetterParts;
import dev.penstock.kafka.internal.letter.StepOutcomes;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.spark.internal.stream.screen.ScreenedRows;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Sends a stream's dead letters from the driver, and reads those that were replayed. A letter is
 * either an input's record, or an output's row as JSON. One thread at a time may use it.
 */
final class SparkLetters implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** Over a gap of fewer records than this, reading on is quicker than seeking. */
  private static final long SHORT_GAP = 2_000;

  private final KafkaCluster cluster;
  private final StreamTopics own;
  private final List<InputTopic> inputs;
  private final TopicLimits limits;
  private final AtomicReference<@Nullable Exception> refusal = new AtomicReference<>();
  private volatile @Nullable KafkaProducer<byte[], byte[]> producer;

  SparkLetters(KafkaCluster cluster, StreamTopics own, List<InputTopic> inputs) {
    this.cluster = cluster;
    this.own = own;
    this.inputs = inputs;
    // A replay has to find room for each letter in the retry topic.
    limits =
        Collections.min(
            cluster.limits(List.of(own.deadLetters(), own.retry())).values(),
            Comparator.comparingInt(TopicLimits::batchBytes));
  }

  /** Finds the records of the retry topic between two positions, and keeps none of their values. */
  ReplayedRows replayed(StreamPosition from, StreamPosition to) {
    ReplayedRows letters = new ReplayedRows(inputs.stream().map(InputTopic::asset).toList());
    Positions.flat(to)
        .forEach(
            (partition, end) -> {
              long start = Positions.offset(from, partition).orElse(0L);
              if (partition.topic().equals(own.retry()) && start < end) {
                try (RangeReader reader = new RangeReader(cluster, PATIENCE)) {
                  reader.read(
                      partition,
                      start,
                      end,
                      record ->
                          letters.add(letterOf(record, to).asset(), partition, record.offset()));
                } catch (KafkaException e) {
                  throw cluster.failure("read the topic " + own.retry(), e);
                }
              }
            });
    return letters;
  }

  /** Returns once Kafka has the note by which a replay passes over the letters of these steps. */
  void noteVoid(StepOutcomes.VoidSteps steps) throws InterruptedException {
    try {
      var unused = producer().send(steps.toRecord(own)).get();
    } catch (ExecutionException e) {
      throw cluster.failure(
          "write to the topic " + own.steps(), e.getCause() instanceof Exception cause ? cause : e);
    } catch (KafkaException e) {
      throw cluster.failure("write to the topic " + own.steps(), e);
    }
  }

  /** Returns once Kafka has all the letters of a step that the store has decided. */
  void send(
      StepOutcomes.SendingStep sender,
      DecidedStep step,
      StepDraft draft,
      Map<String, ScreenedRows> outputs) {
    if (step.submission().letters() == 0) {
      return;
    }

    Consumer<DeadLetterRecord> out = letter -> send(letter.sentBy(sender));
    try {
      if (!draft.undecodable().isEmpty()) {
        try (RangeReader reader = new RangeReader(cluster, PATIENCE)) {
          draft
              .undecodable()
              .forEach(
                  (partition, reasons) ->
                      sendRecords(reader, partition, reasons, draft.position(), out));
        }
      }
      outputs.forEach(
          (asset, rows) ->
              rows.forEachFailed(
                  (reason, json) ->
                      out.accept(
                          DeadLetterRecord.ofRow(
                              asset,
                              step.number(),
                              step.decidedAt().toEpochMilli(),
                              json.getBytes(UTF_8),
                              reason))));
      producer().flush();
    } catch (KafkaException e) {
      refusal.set(e);
    }
    Exception refused = refusal.getAndSet(null);
    if (refused != null) {
      throw cluster.failure("write to the topic " + own.deadLetters(), refused);
    }
  }

  @Override
  public void close() {
    KafkaProducer<byte[], byte[]> open = producer;
    if (open != null) {
      KafkaCluster.discard(open);
    }
  }

  /** Fetches the records again, so that the executors need send the driver only their offsets. */
  private void sendRecords(
      RangeReader reader,
      TopicPartition partition,
      SortedMap<Long, String> reasons,
      StreamPosition position,
      Consumer<DeadLetterRecord> out) {
    List<Long> offsets = List.copyOf(reasons.keySet());
    for (int first = 0, last = 0; first < offsets.size(); first = ++last) {
      while (last + 1 < offsets.size() && offsets.get(last + 1) - offsets.get(last) < SHORT_GAP) {
        last++;
      }
      reader.read(
          partition,
          offsets.get(first),
          offsets.get(last) + 1,
          record -> {
            String reason = reasons.get(record.offset());
            if (reason != null) {
              out.accept(letterOf(record, position).because(reason, ""));
            }
          });
    }
  }

  private DeadLetterRecord letterOf(
      ConsumerRecord<byte[], byte[]> record, StreamPosition position) {
    Optional<String> asset =
        inputs.stream()
            .filter(it -> it.topic().equals(record.topic()))
            .map(InputTopic::asset)
            .findFirst();
    DeadLetterRecord plain =
        DeadLetterRecord.of(
            asset.orElse(""),
            requireNonNull(position.topics().get(record.topic())).topicId(),
            record);
    return asset.isPresent() ? plain : DeadLetterRecord.read(record).orElse(plain);
  }

  private void send(DeadLetterRecord letter) {
    DeadLetterRecord fitting = letter.fitting(limits);
    if (fitting.omitted() && !letter.omitted() && letter.origin().topic().isEmpty()) {
      fitting = inParts(letter);
    }
    var unused =
        producer()
            .send(
                fitting.toRecord(own.deadLetters()),
                (where, failure) -> {
                  if (failure != null) {
                    refusal.set(failure);
                  }
                });
  }

  /** No topic has the original of a row, so one that is too large for a letter is kept in parts. */
  private DeadLetterRecord inParts(DeadLetterRecord letter) {
    String topic = own.deadLetters();
    String topicId = requireNonNull(cluster.describe(List.of(topic)).get(topic)).id();
    try {
      return LetterParts.send(letter, producer(), topic, topicId, limits);
    } catch (ExecutionException e) {
      throw cluster.failure(
          "write to the topic " + topic, e.getCause() instanceof Exception cause ? cause : e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private KafkaProducer<byte[], byte[]> producer() {
    KafkaProducer<byte[], byte[]> open = producer;
    if (open == null) {
      open =
          new KafkaProducer<>(
              new HashMap<String, Object>(cluster.connection().producerSettings()),
              new ByteArraySerializer(),
              new ByteArraySerializer());
      producer = open;
    }
    return open;
  }
}
