package dev.penstock.kafka.internal.recording;

import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Decodes the records of one input on a worker. It is for one thread. */
public final class InputDecoder<T> {
  private final WorkerPlan plan;
  private final InputTopic input;
  private final RecordDecoder<T> decoder;

  /**
   * A record's value, or why it has none.
   *
   * @param value null for a tombstone, and if there is a fault
   * @param time {@link RecordDecoder#NO_TIME} unless the value says when its event happened
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record InputValue<T>(
      byte @Nullable [] bytes, @Nullable T value, long time, @Nullable String fault) {}

  public InputDecoder(WorkerPlan plan, KafkaConnection connection, String asset, Class<T> type) {
    this.plan = plan;
    input = plan.input(asset);
    decoder =
        RecordCodecs.of(connection, plan.spec().timeline().zone())
            .decoder(input.format(), type, input.eventTime());
  }

  public InputValue<T> decode(byte @Nullable [] bytes) {
    if (bytes == null) {
      return new InputValue<>(null, null, RecordDecoder.NO_TIME, null);
    }
    try {
      RecordDecoder.Decoded<T> decoded = decoder.decode(bytes);
      return new InputValue<>(bytes, decoded.value(), decoded.eventTime(), null);
    } catch (BadRecordException e) {
      return new InputValue<>(bytes, null, RecordDecoder.NO_TIME, e.reason());
    }
  }

  /** The time by which a record moves the watermark, or {@link RecordDecoder#NO_TIME}. */
  public long timeOf(InputValue<?> value, long timestamp) {
    return input.eventTime().isPresent() || value.fault() != null || timestamp < 0
        ? value.time()
        : timestamp;
  }

  /** The dead letter of a record of this input. */
  public ProducerRecord<byte[], byte[]> letter(
      int partition,
      long offset,
      long timestamp,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Header> headers,
      String reason) {
    var origin =
        new DeadLetterRecord.RecordOrigin(
            input.topic(), requireNonNull(plan.topicIds().get(input.topic())), partition, offset);
    return new DeadLetterRecord(
            input.asset(), origin, timestamp, key, value, headers, reason, "", 0, false)
        .fitting(requireNonNull(plan.limits().get(plan.letterTopic())))
        .toRecord(plan.letterTopic());
  }
}
