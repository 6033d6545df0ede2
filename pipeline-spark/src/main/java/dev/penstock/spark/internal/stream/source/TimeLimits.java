package dev.penstock.spark.internal.stream.source;

import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.spark.internal.stream.checkpoint.StateProgress;
import java.io.Serializable;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * The times between which an input's records may enter the query. A later one would move Spark's
 * watermark past all real records, and Spark would drop an earlier one without a trace. The driver
 * sets the limits before each batch, and each task gets a copy.
 */
final class TimeLimits implements Serializable {
  static final String FUTURE = "its event time is in the future";
  static final String LATE = "it is later than the query's withWatermark allows";
  private static final long serialVersionUID = 1;
  private static final long NONE = Long.MIN_VALUE;

  /** A time or a window that some node takes from the records which meet the filters. */
  private record TimeUse(Expression value, List<Expression> filters) implements Serializable {}

  /** What one {@code withWatermark} takes from a record, and the nodes that drop rows by it. */
  static final class WatermarkClock implements Serializable {
    private static final long serialVersionUID = 1;
    private final TimeUse use;
    private final List<TimeUse> drops = new ArrayList<>();

    private WatermarkClock(TimeUse use) {
      this.use = use;
    }

    Expression time() {
      return use.value();
    }

    void addDrop(Expression timeOrWindow, List<Expression> filters) {
      drops.add(new TimeUse(timeOrWindow, filters));
    }
  }

  private final StructType schema;
  private final List<WatermarkClock> clocks = new ArrayList<>();
  private volatile long horizon = Long.MAX_VALUE;
  private volatile long lateUpTo = NONE;
  private volatile long cutUpTo = NONE;
  private volatile Map<TopicPartition, Long> readBefore = Map.of();
  private long leadMillis;
  private transient @Nullable Function1<Object, Object> converter;

  TimeLimits(StructType schema) {
    this.schema = schema;
  }

  WatermarkClock addClock(Expression time, List<Expression> filters) {
    WatermarkClock clock = new WatermarkClock(new TimeUse(time, filters));
    clocks.add(clock);
    return clock;
  }

  void set(Instant latest, Optional<Instant> late) {
    horizon = latest.toEpochMilli();
    lateUpTo = late.map(DateTimeUtils::instantToMicros).orElse(NONE);
  }

  /** Makes a record late that is new, and is for a window that the query no longer publishes. */
  void set(StateProgress.QueryRestart restart) {
    cutUpTo = restart.cutUpTo().map(DateTimeUtils::instantToMicros).orElse(NONE);
    readBefore = Positions.flat(restart.read());
  }

  /** The most by which a record that this copy has let in had a time after its Kafka timestamp. */
  long leadMillis() {
    return leadMillis;
  }

  /** The latest time that a record can have by a right clock, in milliseconds since 1970. */
  long horizon() {
    return horizon;
  }

  /**
   * Says why a record must stay out of the query; null if it may enter.
   *
   * @param record has the columns that {@link DecodeTask} takes
   */
  @Nullable String objection(Row row, Row record) {
    for (WatermarkClock clock : clocks) {
      long micros =
          clock.time() instanceof BoundReference column
                  && !(column.dataType() instanceof StructType)
              ? micros(row.get(column.ordinal()))
              : micros(evaluate(clock.time(), internal(row)));
      if (micros == NONE) {
        continue;
      }
      long millis = Math.floorDiv(micros, 1000);
      if (millis <= horizon) {
        leadMillis = Math.max(leadMillis, millis - record.getLong(4));
      } else if (meets(clock.use, internal(row))) {
        return FUTURE;
      }
      long limit = micros <= cutUpTo && isNew(record) ? Math.max(lateUpTo, cutUpTo) : lateUpTo;
      if (micros <= limit && isDropped(clock, internal(row), limit)) {
        return LATE;
      }
    }
    return null;
  }

  private boolean isNew(Row record) {
    TopicPartition partition = new TopicPartition(record.getString(1), record.getInt(2));
    return record.getLong(3) >= readBefore.getOrDefault(partition, 0L);
  }

  private static boolean isDropped(WatermarkClock clock, InternalRow row, long limit) {
    return clock.drops.stream()
        .anyMatch(drop -> micros(evaluate(drop.value(), row)) <= limit && meets(drop, row));
  }

  private static boolean meets(TimeUse use, InternalRow row) {
    return use.filters().stream().allMatch(filter -> Boolean.TRUE.equals(evaluate(filter, row)));
  }

  /** A value that fails is left to the query, which filters the row out first or fails itself. */
  private static @Nullable Object evaluate(Expression value, InternalRow row) {
    try {
      return value.eval(row);
    } catch (Exception e) {
      return null;
    }
  }

  /** A window counts by its end. */
  private static long micros(@Nullable Object time) {
    if (time instanceof InternalRow window) {
      return window.getLong(1);
    }
    if (time instanceof Timestamp old) {
      return DateTimeUtils.fromJavaTimestamp(old);
    }
    if (time instanceof Instant modern) {
      return DateTimeUtils.instantToMicros(modern);
    }
    return time instanceof Long micros ? micros : NONE;
  }

  private InternalRow internal(Row row) {
    if (converter == null) {
      converter = CatalystTypeConverters.createToCatalystConverter(schema);
    }
    return (InternalRow) converter.apply(row);
  }
}
