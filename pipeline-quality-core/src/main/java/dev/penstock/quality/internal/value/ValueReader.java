package dev.penstock.quality.internal.value;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.model.Spelling;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Reads cells as one type that has an order. White space around text is ignored. */
public final class ValueReader {
  private final LogicalType type;
  private final Spelling spelling;
  private final ZoneId zone;
  private final Optional<DateTimeFormatter> format;

  public ValueReader(LogicalType type, Spelling spelling) {
    this.type = type;
    this.spelling = spelling;
    zone = spelling.zoneOrUtc();
    format = spelling.format().map(TimeFormats::compile);
  }

  /** Reads a cell. An integer is read as any number is. */
  public Value read(Object cell) {
    if (cell instanceof BigDecimal number && type.isNumeric()) {
      return Numbers.limited(number);
    }
    if (cell instanceof TemporalAccessor time && !(cell instanceof Enum) && type.isTemporal()) {
      Value value = temporal(time);
      if (value != Value.Special.MALFORMED) {
        return spelling.allows(time instanceof Instant || Times.hasOffset(time))
            ? value
            : Value.Special.MALFORMED;
      }
    }
    if (cell instanceof EdgeTime edge) {
      return edge.type() == type && spelling.allows(edge.zoned())
          ? edge.value()
          : Value.Special.MALFORMED;
    }
    // Bytes are spelled in hexadecimal, which may look like a number.
    if (cell instanceof byte[]) {
      return Value.Special.MALFORMED;
    }
    String text = Scalars.spell(cell).strip();
    if (!type.isTemporal()) {
      return plain(text);
    }
    return format
        .map(pattern -> TimeFormats.parse(pattern, type, text))
        .orElseGet(() -> Times.iso(type, text))
        .filter(time -> spelling.allows(Times.hasOffset(time)))
        .map(this::temporal)
        .orElse(Value.Special.MALFORMED);
  }

  /** The commonest kinds of cell as the double that is exactly their value, and others as NaN. */
  public static double quickly(LogicalType type, Object cell) {
    if (type.isNumeric()) {
      return Numbers.quickly(cell);
    }
    if (type == LogicalType.DATE && cell instanceof LocalDate day) {
      return (double) day.toEpochDay();
    }
    if (type == LogicalType.TIMESTAMP && cell instanceof Instant time) {
      return Times.quickMicros(time);
    }
    return type == LogicalType.BOOLEAN && cell instanceof Boolean flag
        ? (flag ? 1 : 0)
        : Double.NaN;
  }

  /** Reads what a contract states, which may be in ISO 8601 whatever the column's format is. */
  public Value readStated(String text) {
    return type.isTemporal()
        ? Times.iso(type, text.strip())
            .or(
                () ->
                    Times.date(text.strip())
                        .filter(day -> type == LogicalType.TIMESTAMP)
                        .map(LocalDate::atStartOfDay))
            .map(this::temporal)
            .orElseGet(() -> read(text))
        : plain(text.strip());
  }

  /** The values that a list states for a column. In a column of text, those that are numbers. */
  public static List<Value> ofListed(Column column, Set<String> listed) {
    LogicalType type =
        column.type().isTextual() || column.type().isContainer()
            ? LogicalType.NUMBER
            : column.type();
    ValueReader reader = new ValueReader(type, column.spelling());
    return listed.stream()
        .map(
            text ->
                type.isTemporal() && text.matches("-?infinity")
                    ? Numbers.read(text)
                    : reader.readStated(text))
        .filter(value -> value != Value.Special.MALFORMED && value != Value.Special.OVERSIZED)
        .toList();
  }

  private Value plain(String text) {
    if (type.isNumeric()) {
      return Numbers.read(text);
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> Value.of(1);
      case "false" -> Value.of(0);
      default -> Value.Special.MALFORMED;
    };
  }

  private Value temporal(TemporalAccessor time) {
    if (type == LogicalType.DATE && time instanceof LocalDate day) {
      return Value.of(day.toEpochDay());
    }
    if (type == LogicalType.TIME && time instanceof LocalTime local) {
      return Value.of(local.toNanoOfDay());
    }
    if (type == LogicalType.TIME && time instanceof OffsetTime offset) {
      return Value.of(offset.withOffsetSameInstant(ZoneOffset.UTC).toLocalTime().toNanoOfDay());
    }
    if (type == LogicalType.TIMESTAMP && time instanceof LocalDateTime local) {
      return Value.of(local.toInstant(zone.getRules().getOffset(local)));
    }
    return type == LogicalType.TIMESTAMP && time.isSupported(ChronoField.INSTANT_SECONDS)
        ? Value.of(Instant.from(time))
        : Value.Special.MALFORMED;
  }
}
