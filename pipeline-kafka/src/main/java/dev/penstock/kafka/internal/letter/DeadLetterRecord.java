package dev.penstock.kafka.internal.letter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.client.TopicLimits;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * A record that a stream has set aside. In Kafka it has the key, value and headers of the original,
 * and a fixed set of headers of ours, so it does not grow however often it is replayed. A record of
 * the retry topic has the same form.
 *
 * @param asset the input that it came from. Except on plain Kafka it may be an output, whose row is
 *     then the value
 * @param timestamp that of the original record, in milliseconds since 1970
 * @param reason a clause that holds no cell
 * @param detail the message of the handler's exception, which may; or empty text
 * @param replays how often it has come back through the retry topic
 * @param omitted whether the original was too large to copy, and is to be fetched from its topic
 * @param step null if the letter was committed together with its step
 */
@SuppressWarnings("ArrayRecordComponent")
public record DeadLetterRecord(
    String asset,
    RecordOrigin origin,
    long timestamp,
    byte @Nullable [] key,
    byte @Nullable [] value,
    List<Header> headers,
    String reason,
    String detail,
    int replays,
    boolean omitted,
    StepOutcomes.@Nullable SendingStep step) {
  /** What the names of our headers begin with. */
  public static final String HEADER_PREFIX = "penstock.letter.";

  private static final int MAX_TEXT = 1_000;

  /** What Kafka adds to each header, at most. */
  private static final int HEADER_FRAMING = 10;

  /** Where the original record is. */
  public record RecordOrigin(String topic, String topicId, int partition, long offset) {
    public String describe() {
      return topic.isEmpty() ? "step " + offset : topic + " " + partition + ":" + offset;
    }
  }

  public DeadLetterRecord {
    headers = headers.stream().filter(header -> !header.key().startsWith(HEADER_PREFIX)).toList();
    reason = SafeText.shorten(reason, MAX_TEXT);
    detail = SafeText.shorten(detail, MAX_TEXT);
  }

  /** A letter that names no step. */
  public DeadLetterRecord(
      String asset,
      RecordOrigin origin,
      long timestamp,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Header> headers,
      String reason,
      String detail,
      int replays,
      boolean omitted) {
    this(asset, origin, timestamp, key, value, headers, reason, detail, replays, omitted, null);
  }

  /** A record of an input as a letter that has no reason yet. */
  public static DeadLetterRecord of(
      String asset, String topicId, ConsumerRecord<byte[], byte[]> record) {
    return new DeadLetterRecord(
        asset,
        new RecordOrigin(record.topic(), topicId, record.partition(), record.offset()),
        record.timestamp(),
        record.key(),
        record.value(),
        List.of(record.headers().toArray()),
        "",
        "",
        0,
        false);
  }

  /**
   * An output's row, as JSON. It has no place in any topic, so its letter names the step instead.
   */
  public static DeadLetterRecord ofRow(
      String asset, long step, long timestamp, byte[] json, String reason) {
    return new DeadLetterRecord(
        asset,
        new RecordOrigin("", "", -1, step),
        timestamp,
        null,
        json,
        List.of(),
        reason,
        "",
        0,
        false);
  }

  /** Reads a record of a dead-letter or retry topic; empty if it lacks our headers. */
  public static Optional<DeadLetterRecord> read(ConsumerRecord<byte[], byte[]> record) {
    Map<String, String> ours = new HashMap<>();
    for (Header header : record.headers()) {
      if (header.key().startsWith(HEADER_PREFIX) && header.value() != null) {
        ours.put(header.key().substring(HEADER_PREFIX.length()), new String(header.value(), UTF_8));
      }
    }
    try {
      UnaryOperator<String> text = name -> ours.getOrDefault(name, "");
      return Optional.of(
          new DeadLetterRecord(
              text.apply("asset"),
              new RecordOrigin(
                  text.apply("topic"),
                  text.apply("topic-id"),
                  Integer.parseInt(text.apply("partition")),
                  Long.parseLong(text.apply("offset"))),
              Long.parseLong(text.apply("timestamp")),
              record.key(),
              record.value(),
              List.of(record.headers().toArray()),
              text.apply("reason"),
              text.apply("detail"),
              Integer.parseInt(text.apply("replays")),
              ours.containsKey("omitted"),
              ours.containsKey("step")
                  ? new StepOutcomes.SendingStep(
                      text.apply("store"),
                      Long.parseLong(text.apply("epoch")),
                      Long.parseLong(text.apply("step")))
                  : null));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  public DeadLetterRecord because(String newReason, String newDetail) {
    return new DeadLetterRecord(
        asset, origin, timestamp, key, value, headers, newReason, newDetail, replays, omitted);
  }

  /** The letter as it is sent before its step has committed. */
  public DeadLetterRecord sentBy(StepOutcomes.SendingStep sender) {
    return new DeadLetterRecord(
        asset, origin, timestamp, key, value, headers, reason, detail, replays, omitted, sender);
  }

  /** The letter as it goes to the retry topic. */
  public DeadLetterRecord replayed() {
    return new DeadLetterRecord(
        asset, origin, timestamp, key, value, headers, reason, detail, replays + 1, omitted);
  }

  /** A letter whose original was omitted, with that original. */
  public DeadLetterRecord restored(ConsumerRecord<byte[], byte[]> original) {
    return new DeadLetterRecord(
        asset,
        origin,
        timestamp,
        original.key(),
        original.value(),
        List.of(original.headers().toArray()),
        reason,
        detail,
        replays,
        false);
  }

  /**
   * This letter if a topic has room for it, and otherwise one that only says where the original is.
   */
  public DeadLetterRecord fitting(TopicLimits limits) {
    return bytes() <= limits.recordBytes() ? this : keptAt(origin);
  }

  /** A letter that only says where the original is. */
  DeadLetterRecord keptAt(RecordOrigin place) {
    return new DeadLetterRecord(
        asset, place, timestamp, null, null, List.of(), reason, detail, replays, true, step);
  }

  /** At least its size in Kafka. */
  public int bytes() {
    int bytes = length(key) + length(value);
    for (Header header : allHeaders()) {
      bytes += header.key().getBytes(UTF_8).length + length(header.value()) + HEADER_FRAMING;
    }
    return bytes;
  }

  /**
   * It is stamped with the time of sending, since retention would delete an old timestamp at once.
   */
  public ProducerRecord<byte[], byte[]> toRecord(String topic) {
    return new ProducerRecord<>(topic, null, key, value, allHeaders());
  }

  /** The headers of the original, and then ours. */
  public List<Header> allHeaders() {
    List<Header> all = new ArrayList<>(headers);
    BiConsumer<String, Object> add =
        (name, text) ->
            all.add(new RecordHeader(HEADER_PREFIX + name, text.toString().getBytes(UTF_8)));
    add.accept("asset", asset);
    add.accept("topic", origin.topic());
    add.accept("topic-id", origin.topicId());
    add.accept("partition", origin.partition());
    add.accept("offset", origin.offset());
    add.accept("timestamp", timestamp);
    add.accept("reason", reason);
    add.accept("replays", replays);
    if (!detail.isEmpty()) {
      add.accept("detail", detail);
    }
    if (step != null) {
      add.accept("store", step.storeId());
      add.accept("epoch", step.epoch());
      add.accept("step", step.number());
    }
    if (omitted) {
      add.accept("omitted", true);
    }
    return all;
  }

  private static int length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
