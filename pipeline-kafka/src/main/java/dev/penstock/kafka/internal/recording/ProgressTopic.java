package dev.penstock.kafka.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * The topic through which a stream's workers report to the holder of its lease, as the holder reads
 * it.
 */
public final class ProgressTopic implements AutoCloseable {
  /** The partition that the workers write. */
  public static final int REPORTS = 0;

  /** The partition that the holder writes, for workers that have no other link to it. */
  public static final int ORDERS = 1;

  private static final Duration KEPT = Duration.ofDays(30);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final KafkaCluster cluster;
  private final TopicPartition reports;
  private final String topicId;

  /** Where the reports begin that no step has recorded. */
  record ReportCursor(String topicId, long offset) {}

  /**
   * Creates the topic if it is missing, and refuses to pass over lost reports unless the stream is
   * being reset.
   */
  ProgressTopic(
      KafkaCluster cluster, String pipelineId, Optional<ReportCursor> cursor, boolean reset) {
    this.cluster = cluster;
    String name = nameOf(pipelineId);
    reports = new TopicPartition(name, REPORTS);
    if (cluster.find(List.of(name)).isEmpty()) {
      cluster.create(
          List.of(
              new NewTopic(name, Optional.of(2), Optional.empty())
                  .configs(
                      Map.of(
                          "cleanup.policy",
                          "delete",
                          "retention.ms",
                          Long.toString(KEPT.toMillis()),
                          "retention.bytes",
                          "-1"))));
    }
    KafkaCluster.TopicShape shape = requireNonNull(cluster.describe(List.of(name)).get(name));
    if (shape.partitions() <= ORDERS
        || requireNonNull(cluster.limits(List.of(name)).get(name)).compacted()) {
      throw PipelineException.invalid(
          "Cannot use the topic %s: it needs 2 partitions, and the cleanup.policy delete. Change it."
              .formatted(name));
    }
    topicId = shape.id();
    long first = Positions.offset(cluster.earliest(List.of(name)), reports).orElseThrow();
    long end = end();
    Optional<Long> known =
        cursor
            .filter(
                it -> it.topicId().equals(topicId) && it.offset() >= first && it.offset() <= end)
            .map(ReportCursor::offset);
    if (cursor.isPresent() && known.isEmpty() && !reset) {
      throw StepRecorder.cannotGoOn(
          pipelineId,
          "the topic %s has expired or was made anew, so its last rows may be on no record"
              .formatted(name));
    }
    consumer = cluster.consumer(Map.of("fetch.max.wait.ms", "100"));
    consumer.assign(List.of(reports));
    consumer.seek(reports, known.orElse(cursor.isPresent() ? first : end));
  }

  static String nameOf(String pipelineId) {
    return pipelineId + ".progress";
  }

  /** Hands over the committed reports of one fetch, in the order in which they were sent. */
  void poll(Duration wait, Consumer<WorkerReport> each) {
    consumer
        .poll(wait)
        .forEach(
            record ->
                each.accept(JsonCodec.read(new String(record.value(), UTF_8), WorkerReport.class)));
  }

  /** The offset after the last report, which may belong to an open transaction. */
  long end() {
    return Positions.offset(cluster.logEnds(List.of(reports.topic())), reports).orElseThrow();
  }

  ReportCursor cursor() {
    return new ReportCursor(topicId, consumer.position(reports));
  }

  @Override
  public void close() {
    KafkaCluster.discard(consumer);
  }
}
