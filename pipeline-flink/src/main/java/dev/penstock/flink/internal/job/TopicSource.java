package dev.penstock.flink.internal.job;

import dev.penstock.flink.internal.plan.ChainedType;
import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.Positions;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/**
 * Builds Flink's source for one input. It hands on the records as they are, for a tap to decode.
 */
final class TopicSource {
  private static final String DISCOVERY_MILLIS = "5000";

  private TopicSource() {}

  static KafkaSource<ConsumerRecord<byte[], byte[]>> of(JobPlan plan, InputTopic input) {
    Properties settings = new Properties();
    settings.put(KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(), DISCOVERY_MILLIS);
    settings.putAll(plan.connection().consumerSettings());
    settings.remove("auto.offset.reset");
    // The gate mirrors the confirmed position to this group.
    settings.put(KafkaSourceOptions.COMMIT_OFFSETS_ON_CHECKPOINT.key(), "false");
    Map<TopicPartition, Long> start =
        new HashMap<>(Positions.flat(plan.facts().start().position()));
    start.keySet().removeIf(partition -> !partition.topic().equals(input.topic()));
    // Retention may delete the marker of a transaction that a restored offset is at, which loses
    // nothing. So the source goes on at the earliest offset, and the gate refuses a real gap.
    return KafkaSource.<ConsumerRecord<byte[], byte[]>>builder()
        .setProperties(settings)
        .setGroupId(plan.pipelineId())
        .setClientIdPrefix(plan.pipelineId() + "-" + plan.job() + "-" + input.topic())
        .setTopics(input.topic())
        .setStartingOffsets(new PlannedOffsets(start))
        .setDeserializer(new RawRecords())
        .build();
  }

  /** A partition that was added since starts at its first record. */
  private record PlannedOffsets(Map<TopicPartition, Long> start) implements OffsetsInitializer {
    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
        Collection<TopicPartition> partitions, PartitionOffsetsRetriever unused) {
      return partitions.stream()
          .collect(Collectors.toMap(it -> it, it -> start.getOrDefault(it, 0L)));
    }

    @Override
    @SuppressWarnings("deprecation") // The connector asks for this type.
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
      return OffsetResetStrategy.EARLIEST;
    }
  }

  private static final class RawRecords
      implements KafkaRecordDeserializationSchema<ConsumerRecord<byte[], byte[]>> {
    private static final long serialVersionUID = 1;

    @Override
    public void deserialize(
        ConsumerRecord<byte[], byte[]> record, Collector<ConsumerRecord<byte[], byte[]>> out) {
      out.collect(record);
    }

    @Override
    @SuppressWarnings("unchecked") // A class has no type arguments.
    public TypeInformation<ConsumerRecord<byte[], byte[]>> getProducedType() {
      return new ChainedType<>(
          (Class<ConsumerRecord<byte[], byte[]>>) (Class<?>) ConsumerRecord.class);
    }
  }
}
