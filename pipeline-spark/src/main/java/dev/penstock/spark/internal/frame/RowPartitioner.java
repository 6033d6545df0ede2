package dev.penstock.spark.internal.frame;

import dev.penstock.quality.internal.value.IsoTimes;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * Says which of a run's partitions the day or time in a row belongs to. It is sent to executors.
 */
public final class RowPartitioner implements UDF1<@Nullable Object, String> {
  /** The answer for a null, and for any other value that belongs to none. */
  public static final String OUTSIDE = "outside";

  private static final long serialVersionUID = 1;

  private final ZoneId zone;
  private final boolean hourly;
  private final String[] values;
  private final Instant[] starts;
  private final Instant end;

  /** The partitions are those of one run, and so follow each other with no gap. */
  public RowPartitioner(PartitionTimeline timeline, List<Partition> partitions) {
    hourly = timeline.grain() == Grain.HOUR;
    zone = hourly ? ZoneOffset.UTC : timeline.zone();
    values = partitions.stream().map(Partition::value).toArray(String[]::new);
    List<Interval> intervals =
        partitions.stream().map(each -> timeline.interval(each).orElseThrow()).toList();
    starts = intervals.stream().map(Interval::start).toArray(Instant[]::new);
    end = intervals.get(intervals.size() - 1).end();
  }

  /** A column of partition values. Times go in as numbers, so the session's zone has no effect. */
  public Column of(StructField field) {
    Column column = SparkColumns.named(field.name());
    DataType type = field.dataType();
    Column plain =
        type.equals(DataTypes.DateType)
            ? functions.unix_date(column)
            : type.equals(DataTypes.TimestampType)
                ? functions.unix_micros(column)
                : column.cast("string");
    return functions.udf(this, DataTypes.StringType).apply(plain);
  }

  @Override
  public String call(@Nullable Object cell) {
    if (cell instanceof Integer day) {
      return ofDay(LocalDate.ofEpochDay(day));
    }
    if (cell instanceof Long micros) {
      return ofTime(Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
    }
    String text = cell == null ? "" : cell.toString().strip();
    return Arrays.binarySearch(values, text) >= 0
        ? text
        : IsoTimes.date(text)
            .map(this::ofDay)
            .or(() -> IsoTimes.timestamp(text, zone).map(this::ofTime))
            .orElse(OUTSIDE);
  }

  private String ofDay(LocalDate day) {
    return hourly ? OUTSIDE : ofTime(day.atStartOfDay(zone).toInstant());
  }

  private String ofTime(Instant time) {
    int found = Arrays.binarySearch(starts, time);
    int index = found >= 0 ? found : -found - 2;
    return index < 0 || !time.isBefore(end) ? OUTSIDE : values[index];
  }

  /** The failure of a write in which some rows were {@link #OUTSIDE}. */
  public static JobFailure stray(String asset, List<Partition> partitions) {
    return new JobFailure(
        FailureClass.BAD_DATA,
        "Cannot write %s: some rows have a %s that is null, or no day or time within %s. Filter them out or, for late data, set partitions: {last: N}."
            .formatted(
                asset,
                partitions.get(0).key(),
                AssetSlot.range(
                    partitions.stream().map(each -> AssetSlot.of(asset, each)).toList())));
  }
}
