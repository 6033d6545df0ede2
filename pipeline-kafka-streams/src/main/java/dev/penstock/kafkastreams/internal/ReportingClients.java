package dev.penstock.kafkastreams.internal;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.recording.WorkerPlan;
import dev.penstock.kafka.internal.recording.WorkerReport;
import dev.penstock.kafka.internal.recording.WorkerTally;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The clients of Kafka Streams. Each of its threads has one producer, which adds that thread's
 * report to every transaction. So a report is committed exactly if its rows are.
 */
final class ReportingClients implements KafkaClientSupplier {
  private final WorkerPlan plan;
  private final LongSupplier dropped;
  private final ThreadLocal<WorkerTally> tallies;

  /** The supplier says how many records the calling thread has dropped since it was last asked. */
  ReportingClients(WorkerPlan plan, KafkaConnection connection, LongSupplier dropped) {
    this.dropped = dropped;
    this.plan = plan;
    tallies = ThreadLocal.withInitial(() -> new WorkerTally(plan, connection));
  }

  /** The tally of the calling thread's transaction. */
  WorkerTally tally() {
    return tallies.get();
  }

  @Override
  public Admin getAdmin(Map<String, Object> settings) {
    return Admin.create(settings);
  }

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
    return new ReportingProducer(settings);
  }

  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> given) {
    Map<String, Object> settings = new HashMap<>(given);
    // A process that stayed in the group would hold its partitions until its session timed out.
    settings.put("internal.leave.group.on.close", true);
    return new InputConsumer(settings);
  }

  @Override
  public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> settings) {
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  @Override
  public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> settings) {
    return getRestoreConsumer(settings);
  }

  /** Starts a new partition of an input at 0. Offsets that have expired stay an error. */
  private final class InputConsumer extends KafkaConsumer<byte[], byte[]> {
    private InputConsumer(Map<String, Object> settings) {
      super(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
      try {
        return super.poll(timeout);
      } catch (NoOffsetForPartitionException e) {
        List<TopicPartition> inputs = e.partitions().stream().filter(this::isInput).toList();
        if (inputs.isEmpty()) {
          throw e;
        }
        inputs.forEach(partition -> seek(partition, 0));
        return ConsumerRecords.empty();
      }
    }

    private boolean isInput(TopicPartition partition) {
      return plan.topicIds().containsKey(partition.topic());
    }
  }

  private final class ReportingProducer extends KafkaProducer<byte[], byte[]> {
    private final Map<TopicPartition, Long> consumed = new HashMap<>();

    private ReportingProducer(Map<String, Object> settings) {
      super(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public Future<RecordMetadata> send(
        ProducerRecord<byte[], byte[]> record, @Nullable Callback callback) {
      WorkerTally tally = tally();
      return super.send(
          record,
          (sent, thrown) -> {
            // Kafka Streams deals with a failed send, and aborts the transaction.
            if (thrown == null) {
              tally.sent(sent, null);
            }
            if (callback != null) {
              callback.onCompletion(sent, thrown);
            }
          });
    }

    @Override
    public void sendOffsetsToTransaction(
        Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
      super.sendOffsetsToTransaction(offsets, group);
      offsets.forEach((partition, offset) -> consumed.put(partition, offset.offset()));
    }

    @Override
    public void commitTransaction() {
      flush();
      WorkerReport report = tally().finish(consumed, dropped.getAsLong());
      consumed.clear();
      // A send that fails makes the commit fail.
      Future<?> unused = super.send(report.toRecord(plan.progressTopic()), null);
      super.commitTransaction();
    }

    @Override
    public void abortTransaction() {
      forget();
      super.abortTransaction();
    }

    @Override
    public void close(Duration timeout) {
      forget();
      super.close(timeout);
    }

    private void forget() {
      tallies.remove();
      consumed.clear();
    }
  }
}
