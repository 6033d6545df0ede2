package dev.penstock.kafkastreams.internal;

import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.kafka.internal.recording.InputDecoder;
import dev.penstock.kafka.internal.step.NewestTimes;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the records of one input without throwing for a bad one. Kafka Streams decodes a record's
 * key and then its value on one thread, which is how the value learns of its key.
 */
@SuppressWarnings("NullAway") // Keys and values may be null.
final class InputSerdes<K, V> {
  private final String topic;
  private final Serde<K> keys;
  private final ThreadLocal<InputDecoder<V>> decoders;

  @SuppressWarnings("ThreadLocalUsage") // It is set only between a key and its value.
  private final ThreadLocal<TakenRecord<V>> current = new ThreadLocal<>();

  /** A record as it came, with what was made of it. */
  static final class TakenRecord<V> {
    byte @Nullable [] key;
    @Nullable String fault;
    InputDecoder.InputValue<V> decoded;
    long timestamp;
    long eventTime = RecordDecoder.NO_TIME;
  }

  InputSerdes(String topic, Serde<K> keys, Supplier<InputDecoder<V>> decoder) {
    this.topic = topic;
    this.keys = keys;
    decoders = ThreadLocal.withInitial(decoder);
  }

  InputDecoder<V> decoder() {
    return decoders.get();
  }

  /** Later parts of the topology inherit it, and for their topics it is the job's own. */
  Serde<K> keys() {
    return Serdes.serdeFrom(
        keys.serializer(),
        new Deserializer<K>() {
          @Override
          public K deserialize(String from, byte[] bytes) {
            return deserialize(from, new RecordHeaders(), bytes);
          }

          @Override
          public K deserialize(String from, Headers headers, byte[] bytes) {
            if (!topic.equals(from)) {
              return keys.deserializer().deserialize(from, headers, bytes);
            }
            TakenRecord<V> record = new TakenRecord<>();
            record.key = bytes;
            current.set(record);
            try {
              return keys.deserializer().deserialize(from, headers, bytes);
            } catch (RuntimeException e) {
              record.fault = "its key cannot be decoded: the serde threw " + e.getClass().getName();
              return null;
            }
          }
        });
  }

  Serde<TakenRecord<V>> values() {
    return Serdes.serdeFrom(
        (to, record) -> record.decoded.bytes(),
        (from, bytes) -> {
          TakenRecord<V> record = current.get();
          current.remove();
          record.decoded = decoder().decode(bytes);
          record.fault = record.fault != null ? record.fault : record.decoded.fault();
          return record;
        });
  }

  /**
   * A record with no event time, or with one in the future, moves no time on, since it would close
   * windows that are still filling. Kafka Streams drops a negative time, so that becomes 0.
   */
  long stamp(ConsumerRecord<Object, Object> raw, long partitionTime) {
    TakenRecord<?> record = (TakenRecord<?>) raw.value();
    record.timestamp = raw.timestamp();
    if (record.fault == null) {
      record.eventTime = decoder().timeOf(record.decoded, raw.timestamp());
    }
    boolean doubtful =
        record.eventTime == RecordDecoder.NO_TIME
            || record.eventTime > System.currentTimeMillis() + NewestTimes.CLOCK_SKEW_MILLIS;
    return Math.max(0, doubtful ? partitionTime : record.eventTime);
  }
}
