package dev.penstock.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.codec.RowEncoder;
import dev.penstock.testkit.internal.stream.StreamPlan;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * A record for {@link TestStream#step} that has more than a value. Each method returns a changed
 * copy.
 */
public final class TestRecord {
  private final @Nullable Object value;
  private final Optional<String> key;
  private final Optional<Instant> timestamp;
  private final List<Header> headers;

  private TestRecord(
      @Nullable Object value,
      Optional<String> key,
      Optional<Instant> timestamp,
      List<Header> headers) {
    this.value = value;
    this.key = key;
    this.timestamp = timestamp;
    this.headers = headers;
  }

  /** Text and bytes are the value as they are. A record, a bean or a map is written as JSON. */
  public static TestRecord of(Object value) {
    return new TestRecord(value, Optional.empty(), Optional.empty(), List.of());
  }

  /** A record with no value, which says that its key was deleted. */
  public static TestRecord tombstone(String key) {
    return new TestRecord(null, Optional.of(key), Optional.empty(), List.of());
  }

  public TestRecord key(String text) {
    return new TestRecord(value, Optional.of(text), timestamp, headers);
  }

  /** Sets Kafka's timestamp, which is otherwise the time on the kit's clock. */
  public TestRecord at(Instant time) {
    return new TestRecord(value, key, Optional.of(time), headers);
  }

  public TestRecord header(String name, String text) {
    return new TestRecord(
        value,
        key,
        timestamp,
        Stream.concat(headers.stream(), Stream.of(new RecordHeader(name, text.getBytes(UTF_8))))
            .toList());
  }

  StreamPlan.GivenRecord encode(RowEncoder json, Instant now) {
    return new StreamPlan.GivenRecord(
        key.map(text -> text.getBytes(UTF_8)).orElse(null),
        bytes(json),
        timestamp.orElse(now),
        headers);
  }

  private byte @Nullable [] bytes(RowEncoder json) {
    if (value instanceof String text) {
      return text.getBytes(UTF_8);
    }
    return value instanceof byte[] bytes ? bytes.clone() : value == null ? null : json.value(value);
  }
}
