package dev.penstock.flink.internal.sink;

import dev.penstock.flink.internal.plan.GateMessage;
import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.kafka.internal.sink.TopicEncoder;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import java.io.File;
import java.util.Optional;
import java.util.Properties;
import org.apache.flink.api.common.serialization.Encoder;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Builds Flink's sinks for the outputs that a job brings none for. */
public final class BuiltSinks {
  /** The name of the sink of dead letters, which no asset has. */
  public static final String LETTERS = "dead letters";

  /** The longest that a broker allows by default. */
  private static final String TRANSACTION_TIMEOUT_MILLIS = "900000";

  private BuiltSinks() {}

  public static Sink<TopicEncoder.TopicRow> topic(JobPlan plan, String topic) {
    return kafka(
        plan, topic, (row, context, time) -> new ProducerRecord<>(topic, row.key(), row.value()));
  }

  public static Sink<byte[][]> letters(JobPlan plan) {
    String topic = plan.own().deadLetters();
    return kafka(plan, topic, (letter, context, time) -> GateMessage.unpackLetter(topic, letter));
  }

  /** Empty for a topic or a table. */
  public static Optional<Path> folder(AssetLayout output) {
    return output.isInPlace()
        ? Optional.empty()
        : Optional.of(
            new Path(
                output.isLocalFolder()
                    ? "file:" + new File(output.location()).toURI().getPath()
                    : output.location()));
  }

  public static Sink<TopicEncoder.TopicRow> jsonLines(Path folder) {
    Encoder<TopicEncoder.TopicRow> lines =
        (row, out) -> {
          out.write(row.value());
          out.write('\n');
        };
    return FileSink.forRowFormat(folder, lines)
        .withBucketAssigner(new BasePathBucketAssigner<>())
        .withRollingPolicy(OnCheckpointRollingPolicy.build())
        .withOutputFileConfig(new OutputFileConfig("part", ".json"))
        .build();
  }

  private static <T> Sink<T> kafka(
      JobPlan plan, String topic, KafkaRecordSerializationSchema<T> records) {
    Properties settings = new Properties();
    settings.put("transaction.timeout.ms", TRANSACTION_TIMEOUT_MILLIS);
    settings.putAll(plan.connection().transactionSettings(plan.limits(topic)));
    return KafkaSink.<T>builder()
        .setKafkaProducerConfig(settings)
        .setRecordSerializer(records)
        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
        .setTransactionalIdPrefix(plan.transactions().prefix(plan.job(), topic))
        .setTransactionNamingStrategy(TransactionNamingStrategy.INCREMENTING)
        .build();
  }
}
