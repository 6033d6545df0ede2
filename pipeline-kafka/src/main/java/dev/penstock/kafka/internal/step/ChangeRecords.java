package dev.penstock.kafka.internal.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.InputRecord;
import dev.penstock.kafka.RecordHandler;
import dev.penstock.kafka.RowChange;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Gives a change the form of a Kafka record, in which it is screened and becomes a dead letter. The
 * key and the value are JSON, and a deletion has no value.
 */
public final class ChangeRecords {
  private static final String OPERATION = "penstock.change.operation";
  private static final String VERSION = "penstock.change.version";
  private static final String BINARY = "penstock.change.binary";
  private static final String FAULT = "penstock.change.fault";

  private ChangeRecords() {}

  /**
   * A change as its source gives it.
   *
   * @param committedAt in milliseconds since 1970
   * @param row empty for a deletion
   * @param binary the columns whose text is Base64
   * @param fault why the handler cannot have it, as a clause that holds no cell
   */
  public record EncodedChange(
      RowChange.Operation operation,
      long committedAt,
      String key,
      Optional<String> row,
      List<String> binary,
      Optional<String> fault) {}

  public static ConsumerRecord<byte[], byte[]> of(
      StepContent.RecordPlace place, long version, EncodedChange change) {
    Headers headers = new RecordHeaders();
    headers.add(OPERATION, change.operation().name().getBytes(UTF_8));
    headers.add(VERSION, Long.toString(version).getBytes(UTF_8));
    change.fault().ifPresent(why -> headers.add(FAULT, why.getBytes(UTF_8)));
    if (!change.binary().isEmpty()) {
      headers.add(BINARY, JsonCodec.write(change.binary()).getBytes(UTF_8));
    }
    return new ConsumerRecord<>(
        place.topic(),
        place.partition(),
        place.offset(),
        change.committedAt(),
        TimestampType.CREATE_TIME,
        ConsumerRecord.NULL_SIZE,
        ConsumerRecord.NULL_SIZE,
        change.key().getBytes(UTF_8),
        change.row().map(row -> row.getBytes(UTF_8)).orElse(null),
        headers,
        Optional.empty());
  }

  /** Null unless the record is a change that must become a dead letter. */
  static @Nullable String fault(ConsumerRecord<?, ?> record) {
    Header fault = record.headers().lastHeader(FAULT);
    return fault == null ? null : new String(fault.value(), UTF_8);
  }

  /** Has a handler of changes take their records. */
  @SuppressWarnings("unchecked")
  static <T> RecordHandler<InputRecord<T>> handing(
      RecordHandler<RowChange<T>> handler, ZoneId zone) {
    RecordDecoder<Object> keys = RecordCodecs.jsonDecoder(Object.class, zone);
    return (record, out) ->
        handler.handle(
            new DecodedChange<>(
                RowChange.Operation.valueOf(header(record, OPERATION)),
                record.value().map(row -> withBytes(row, record)),
                (Map<String, Object>)
                    withBytes(keys.decode(record.keyBytes().orElseThrow()).value(), record),
                Long.parseLong(header(record, VERSION)),
                record.timestamp()),
            out);
  }

  private static String header(InputRecord<?> record, String name) {
    return new String(record.header(name).orElseThrow(), UTF_8);
  }

  /**
   * A class says which of its fields are bytes. A map does not, and would pass Base64 on as text.
   */
  @SuppressWarnings("unchecked")
  private static <T> T withBytes(T row, InputRecord<?> record) {
    if (row instanceof Map && record.header(BINARY).isPresent()) {
      for (String column : JsonCodec.readList(header(record, BINARY), String.class)) {
        ((Map<String, Object>) row).computeIfPresent(column, (name, cell) -> bytes(cell));
      }
    }
    return row;
  }

  private static @Nullable Object bytes(@Nullable Object cell) {
    if (cell instanceof List<?> items) {
      return items.stream().map(ChangeRecords::bytes).toList();
    }
    return cell instanceof String text ? Base64.getDecoder().decode(text) : cell;
  }

  private record DecodedChange<T>(
      RowChange.Operation operation,
      Optional<T> row,
      Map<String, Object> key,
      long version,
      Instant committedAt)
      implements RowChange<T> {}
}
