package dev.penstock.kafka.internal.letter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.TopicLimits;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.LongFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;

/**
 * Keeps a value that is too large for one record, and that no other topic has, as several records
 * in the topic of letters. The letter itself is then omitted, and its origin is the last part. Each
 * other part is named by the one after it, so records in between do no harm.
 */
public final class LetterParts {
  private static final String PART = DeadLetterRecord.HEADER_PREFIX + "part";
  private static final String PREVIOUS = DeadLetterRecord.HEADER_PREFIX + "previous";
  private static final int HEADER_BYTES = 128;

  private LetterParts() {}

  /** Returns once Kafka has all parts of a letter's value, with the letter to send in its place. */
  @SuppressWarnings("NullAway") // A record's timestamp and key may be null.
  public static DeadLetterRecord send(
      DeadLetterRecord letter,
      Producer<byte[], byte[]> producer,
      String topic,
      String topicId,
      TopicLimits limits)
      throws ExecutionException, InterruptedException {
    byte[] value = requireNonNull(letter.value());
    int size = limits.recordBytes() - HEADER_BYTES;
    int count = Math.floorDiv(value.length - 1, size) + 1;
    long last = -1;
    for (int i = 0; i < count; i++) {
      int from = i * size;
      byte[] part = Arrays.copyOfRange(value, from, from + Math.min(size, value.length - from));
      ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, 0, null, part);
      record.headers().add(PART, (i + 1 + "/" + count).getBytes(UTF_8));
      if (i > 0) {
        record.headers().add(PREVIOUS, Long.toString(last).getBytes(UTF_8));
      }
      last = producer.send(record).get().offset();
    }
    return letter.keptAt(new DeadLetterRecord.RecordOrigin(topic, topicId, 0, last));
  }

  /** Whether a record in the topic of letters is a part, and so is no letter. */
  static boolean isPart(ConsumerRecord<byte[], byte[]> record) {
    return record.headers().lastHeader(PART) != null;
  }

  /**
   * The whole value that ends with a part.
   *
   * @param earlier gives the record at an offset of the same partition, if it is still there
   * @return empty if a part is gone
   */
  static Optional<byte[]> join(
      ConsumerRecord<byte[], byte[]> last,
      LongFunction<Optional<ConsumerRecord<byte[], byte[]>>> earlier) {
    Deque<byte[]> parts = new ArrayDeque<>();
    for (var part = Optional.of(last); part.isPresent() && part.get().value() != null; ) {
      parts.addFirst(part.get().value());
      Header previous = part.get().headers().lastHeader(PREVIOUS);
      if (previous == null) {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        parts.forEach(whole::writeBytes);
        return Optional.of(whole.toByteArray());
      }
      long offset = Long.parseLong(new String(previous.value(), UTF_8));
      part = offset < part.get().offset() ? earlier.apply(offset) : Optional.empty();
    }
    return Optional.empty();
  }
}
