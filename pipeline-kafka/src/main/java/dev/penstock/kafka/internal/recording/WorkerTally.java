package dev.penstock.kafka.internal.recording;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.kafka.internal.step.NewestTimes;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what one worker's thread does between two reports. Only the callbacks come on another
 * thread.
 */
public final class WorkerTally {
  private final WorkerPlan plan;
  private final KafkaConnection connection;
  private final Map<String, WorkerScreen> screens = new HashMap<>();
  private final Map<TopicPartition, PartitionReading> readings = new HashMap<>();
  private final Map<TopicPartition, WorkerReport.WrittenRange> written = new ConcurrentHashMap<>();
  private final AtomicLong letters = new AtomicLong();
  private volatile @Nullable RuntimeException failure;

  private static final class PartitionReading {
    private final NewestTimes times = new NewestTimes(InstantSource.system());
    private long records;
    private long next;
  }

  public WorkerTally(WorkerPlan plan, KafkaConnection connection) {
    this.plan = plan;
    this.connection = connection;
  }

  public WorkerScreen screen(String asset) {
    return screens.computeIfAbsent(asset, any -> new WorkerScreen(plan, connection, asset));
  }

  /** Notes a record of an input, whose time may be {@link RecordDecoder#NO_TIME}. */
  public void read(String topic, int partition, long offset, long time) {
    TopicPartition place = new TopicPartition(topic, partition);
    PartitionReading reading = readings.get(place);
    if (reading == null || offset < reading.next) {
      // The engine has gone back, so what it had read before was never committed.
      reading = new PartitionReading();
      readings.put(place, reading);
    }
    reading.records++;
    reading.next = offset + 1;
    if (time != RecordDecoder.NO_TIME) {
      reading.times.saw(topic, partition, time);
    }
  }

  /** The callback for each record that the worker sends. */
  public void sent(RecordMetadata sent, @Nullable Exception thrown) {
    if (thrown != null) {
      failure = new KafkaException(thrown);
    } else if (sent.topic().equals(plan.letterTopic())) {
      letters.incrementAndGet();
    } else if (sent.hasOffset()) {
      var range =
          new WorkerReport.WrittenRange(
              sent.topic(), sent.partition(), sent.offset(), sent.offset() + 1);
      written.merge(range.place(), range, WorkerReport.WrittenRange::cover);
    } else {
      // The broker got a batch twice, and no longer knows where it is.
      failure =
          new JobFailure(
              FailureClass.TRANSIENT,
              "Cannot commit to %s: Kafka did not say where some rows are. Launch the stream again."
                  .formatted(sent.topic()));
    }
  }

  /** The offset after the last record that was noted in each partition. */
  public Map<TopicPartition, Long> readUpTo() {
    Map<TopicPartition, Long> next = new HashMap<>();
    readings.forEach((place, reading) -> next.put(place, reading.next));
    return next;
  }

  /**
   * Returns the report, and starts the next. The caller has flushed its producer. It throws if
   * Kafka did not take a record.
   *
   * @param consumed the offsets that count as read. Records beyond them are left out
   */
  public WorkerReport finish(Map<TopicPartition, Long> consumed, long dropped) {
    RuntimeException thrown = failure;
    if (thrown != null) {
      throw thrown;
    }
    long read = 0;
    Map<TopicPartition, Long> newest = new HashMap<>();
    for (Map.Entry<TopicPartition, PartitionReading> each : readings.entrySet()) {
      if (consumed.getOrDefault(each.getKey(), 0L) >= each.getValue().next) {
        read += each.getValue().records;
        newest.putAll(each.getValue().times.finish());
      }
    }
    Map<String, WorkerReport.OutputTallies> tallies = new TreeMap<>();
    screens.forEach((asset, screen) -> tallies.put(asset, screen.finish()));
    WorkerReport report =
        new WorkerReport(
            plan.epoch(),
            read,
            letters.getAndSet(0),
            WorkerReport.PartitionMark.allOf(consumed),
            WorkerReport.PartitionMark.allOf(newest),
            tallies,
            List.copyOf(written.values()),
            Optional.empty(),
            false,
            dropped);
    readings.clear();
    written.clear();
    return report;
  }
}
