package dev.penstock.kafka.internal.table;

import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.value.IsoTimes;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.quality.internal.value.TimeSpelling;
import dev.penstock.quality.internal.value.ValueReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table's column that a contract judges, or that holds the event time. Its cells are rounded and
 * given their zone here, since PostgreSQL would do that only after they were judged.
 */
final class StoredColumn {
  private static final Pattern TYPE = Pattern.compile("(\\w+)(?:\\((\\d+)(?:,(-?\\d+))?\\))?.*");
  private static final int MAX_DIGITS = 1_000;

  private final DataColumn column;
  private final String kind;
  private final OptionalInt scale;
  private final long unitNanos;
  private final boolean hasZone;
  private final boolean isArray;
  private final TimeSpelling spelling;
  private final ValueReader times;
  private final ValueReader dates;

  /** A cell as it is sent to PostgreSQL, and as the contract is to see it. */
  record StoredCell(@Nullable Object sent, @Nullable Object judged) {
    static StoredCell of(@Nullable Object cell) {
      return new StoredCell(cell, cell);
    }
  }

  StoredColumn(DataColumn column, String type) {
    this.column = column;
    Matcher parts = TYPE.matcher(type);
    boolean known = parts.matches();
    kind = known ? parts.group(1) : "";
    scale =
        known && parts.group(3) != null
            ? OptionalInt.of(Integer.parseInt(parts.group(3)))
            : OptionalInt.empty();
    int digits =
        kind.equals("timestamp") && parts.group(2) != null ? Integer.parseInt(parts.group(2)) : 6;
    unitNanos = BigInteger.TEN.pow(9 - digits).longValue();
    hasZone = type.contains(" with time zone");
    isArray = type.endsWith("[]");
    spelling = column.spelling();
    times = new ValueReader(LogicalType.TIMESTAMP, spelling);
    dates = new ValueReader(LogicalType.DATE, spelling);
  }

  DataColumn column() {
    return column;
  }

  /**
   * What is no value of the column's type is left as it is, for the contract or PostgreSQL to
   * refuse.
   */
  StoredCell store(@Nullable Object cell) {
    if (isArray && cell instanceof List<?> items) {
      List<StoredCell> stored = items.stream().map(this::store).toList();
      return new StoredCell(
          stored.stream().map(StoredCell::sent).toList(),
          stored.stream().map(StoredCell::judged).toList());
    } else if (cell == null || cell instanceof Map || cell instanceof List) {
      return StoredCell.of(cell);
    }
    return switch (kind) {
      case "numeric", "real", "double" -> StoredCell.of(number(cell));
      case "timestamp" -> timestamp(cell);
      case "date" -> date(cell);
      default -> StoredCell.of(cell);
    };
  }

  private Object number(Object cell) {
    BigDecimal exact;
    try {
      exact = new BigDecimal(cell.toString().strip());
    } catch (NumberFormatException e) {
      return cell;
    }
    if (Math.abs((long) exact.scale()) > MAX_DIGITS) {
      throw new BadRecordException("its " + column.name() + " has too many digits");
    }
    Number stored = exact;
    if (kind.equals("real")) {
      stored = exact.floatValue();
    } else if (kind.equals("double")) {
      stored = exact.doubleValue();
    } else if (scale.isPresent()) {
      stored = exact.setScale(scale.getAsInt(), RoundingMode.HALF_UP);
    }
    return Double.isInfinite(stored.doubleValue())
            || new BigDecimal(stored.toString()).compareTo(exact) == 0
        ? cell
        : stored;
  }

  private StoredCell timestamp(Object cell) {
    if (!(times.read(cell) instanceof ParsedValue.ExactValue micros)) {
      return StoredCell.of(cell);
    }
    Instant given = IsoTimes.instant(micros.number());
    Instant stored = given.minusNanos(given.get(ChronoField.NANO_OF_SECOND) % unitNanos);
    LocalDateTime local = LocalDateTime.ofInstant(stored, spelling.zoneOrUtc());
    return new StoredCell(
        hasZone ? stored : local,
        stored.equals(given) ? cell : spelling.allows(true) ? stored : local);
  }

  private StoredCell date(Object cell) {
    if (dates.read(cell) instanceof ParsedValue.ExactValue day) {
      return new StoredCell(LocalDate.ofEpochDay(day.number().longValue()), cell);
    } else if (times.read(cell) instanceof ParsedValue.ExactValue) {
      throw new BadRecordException(
          "its " + column.name() + " has a time of day, and the table's column is a date");
    }
    return StoredCell.of(cell);
  }
}
