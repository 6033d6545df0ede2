package dev.penstock.kafka.internal.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.InputRecord;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * A record as the consumer gave it.
 *
 * @param retried the letter that it holds, if it is from the retry topic
 */
record ReadRecord(
    ConsumerRecord<byte[], byte[]> raw,
    String asset,
    String topicId,
    @Nullable DeadLetterRecord retried) {

  byte @Nullable [] value() {
    return retried == null ? raw.value() : retried.value();
  }

  /** The original record, with its key, headers and position. */
  DeadLetterRecord original() {
    return retried == null ? DeadLetterRecord.of(asset, topicId, raw) : retried;
  }

  private List<Header> headers() {
    return retried == null ? List.of(raw.headers().toArray()) : retried.headers();
  }

  /** What a handler sees. Bytes are copied, so that the handler cannot change a letter. */
  <T> InputRecord<T> with(@Nullable T decoded) {
    return new InputRecord<>() {
      @Override
      public Optional<T> value() {
        return Optional.ofNullable(decoded);
      }

      @Override
      public Optional<String> key() {
        return keyBytes().map(key -> new String(key, UTF_8));
      }

      @Override
      public Optional<byte[]> keyBytes() {
        return Optional.ofNullable(retried == null ? raw.key() : retried.key()).map(byte[]::clone);
      }

      @Override
      public Set<String> headerNames() {
        return new LinkedHashSet<>(headers().stream().map(Header::key).toList());
      }

      @Override
      public Optional<byte[]> header(String name) {
        return headers().stream()
            .filter(header -> header.key().equals(name))
            .reduce((earlier, later) -> later)
            .map(Header::value)
            .map(byte[]::clone);
      }

      @Override
      public Instant timestamp() {
        return Instant.ofEpochMilli(retried == null ? raw.timestamp() : retried.timestamp());
      }

      @Override
      public String topic() {
        return retried == null ? raw.topic() : retried.origin().topic();
      }

      @Override
      public int partition() {
        return retried == null ? raw.partition() : retried.origin().partition();
      }

      @Override
      public long offset() {
        return retried == null ? raw.offset() : retried.origin().offset();
      }

      @Override
      public int replays() {
        return retried == null ? 0 : retried.replays();
      }
    };
  }
}
