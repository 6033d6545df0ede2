package dev.penstock.kafka.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.quality.internal.stream.PackedTallies;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * What one worker has done since its last report. Readers can see its rows by the time that they
 * can see it. Its tallies may hold cells, so it must not be logged or stored.
 *
 * @param consumed how far it has read
 * @param newest the newest event time that it read in each partition, in milliseconds since 1970
 * @param tallies by asset
 * @param written one for each topic to which it has sent records
 * @param passed on Beam, a watermark before which all rows are written
 * @param wrongState on Beam, that a source lacks the state which the launch needs, or has some
 *     after a reset
 * @param dropped how many records the engine has dropped with no dead letter
 */
public record WorkerReport(
    long epoch,
    long read,
    long letters,
    List<PartitionMark> consumed,
    List<PartitionMark> newest,
    Map<String, OutputTallies> tallies,
    List<WrittenRange> written,
    Optional<Long> passed,
    boolean wrongState,
    long dropped) {
  /**
   * The tallies of one output, and the {@link StreamRules#digest} of the rules that they are for,
   * of which some may be blocking.
   */
  public record OutputTallies(String rules, boolean blocking, PackedTallies values) {}

  /** An offset or a time in one partition. */
  public record PartitionMark(String topic, int partition, long value) {
    public static List<PartitionMark> allOf(Map<TopicPartition, Long> marks) {
      return marks.entrySet().stream()
          .map(it -> new PartitionMark(it.getKey().topic(), it.getKey().partition(), it.getValue()))
          .toList();
    }

    public TopicPartition place() {
      return new TopicPartition(topic, partition);
    }
  }

  /**
   * The offsets from {@code from} to before {@code to}, among which other workers' records may lie.
   */
  public record WrittenRange(String topic, int partition, long from, long to) {
    public TopicPartition place() {
      return new TopicPartition(topic, partition);
    }

    WrittenRange cover(WrittenRange other) {
      return new WrittenRange(topic, partition, Math.min(from, other.from), Math.max(to, other.to));
    }
  }

  public static WorkerReport ofPassed(long epoch, long watermark) {
    return new WorkerReport(
        epoch, 0, 0, List.of(), List.of(), Map.of(), List.of(), Optional.of(watermark), false, 0);
  }

  public static WorkerReport ofWrongState(long epoch) {
    return new WorkerReport(
        epoch, 0, 0, List.of(), List.of(), Map.of(), List.of(), Optional.empty(), true, 0);
  }

  public ProducerRecord<byte[], byte[]> toRecord(String topic) {
    return new ProducerRecord<>(
        topic, ProgressTopic.REPORTS, null, JsonCodec.write(this).getBytes(UTF_8));
  }
}
