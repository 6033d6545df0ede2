package dev.penstock.quality.internal.value;

import dev.penstock.quality.internal.value.ParsedValue.ExactValue;
import dev.penstock.quality.internal.value.ParsedValue.SpecialValue;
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
  private final TimeSpelling spelling;
  private final ZoneId zone;
  private final Optional<DateTimeFormatter> format;

  public ValueReader(LogicalType type, TimeSpelling spelling) {
    this.type = type;
    this.spelling = spelling;
    zone = spelling.zoneOrUtc();
    format = spelling.format().map(TimeFormats::compile);
  }

  /**
   * Reads a cell. An integer column is read as a number, and its wholeness is checked elsewhere.
   */
  public ParsedValue read(Object cell) {
    if (cell instanceof BigDecimal number && type.isNumeric()) {
      return ExactNumbers.limited(number);
    }
    if (cell instanceof TemporalAccessor time && !(cell instanceof Enum) && type.isTemporal()) {
      ParsedValue value = temporal(time);
      if (value != SpecialValue.MALFORMED) {
        return spelling.allows(time instanceof Instant || IsoTimes.hasOffset(time))
            ? value
            : SpecialValue.MALFORMED;
      }
    }
    if (cell instanceof EdgeTime edge) {
      return edge.type() == type && spelling.allows(edge.zoned())
          ? edge.value()
          : SpecialValue.MALFORMED;
    }
    // Bytes are spelled in hexadecimal, which may look like a number.
    if (cell instanceof byte[]) {
      return SpecialValue.MALFORMED;
    }
    String text = ScalarValues.spell(cell).strip();
    if (!type.isTemporal()) {
      return plain(text);
    }
    return format
        .map(pattern -> TimeFormats.parse(pattern, type, text))
        .orElseGet(() -> IsoTimes.iso(type, text))
        .filter(time -> spelling.allows(IsoTimes.hasOffset(time)))
        .map(this::temporal)
        .orElse(SpecialValue.MALFORMED);
  }

  /** Converts the commonest kinds of cell to a double that is exact, and gives NaN for others. */
  public static double fastDouble(LogicalType type, Object cell) {
    if (type.isNumeric()) {
      return ExactNumbers.fastDouble(cell);
    }
    if (type == LogicalType.DATE && cell instanceof LocalDate day) {
      return (double) day.toEpochDay();
    }
    if (type == LogicalType.TIMESTAMP && cell instanceof Instant time) {
      return IsoTimes.fastMicros(time);
    }
    return type == LogicalType.BOOLEAN && cell instanceof Boolean flag
        ? (flag ? 1 : 0)
        : Double.NaN;
  }

  /** Reads what a contract states, which may be in ISO 8601 whatever the column's format is. */
  public ParsedValue readStated(String text) {
    String bare = text.strip();
    if (!type.isTemporal()) {
      return plain(bare);
    }
    Optional<LocalDate> day = IsoTimes.date(bare).filter(it -> type == LogicalType.TIMESTAMP);
    return IsoTimes.iso(type, bare)
        .or(() -> day.map(LocalDate::atStartOfDay))
        .map(this::temporal)
        .orElseGet(() -> read(text));
  }

  /**
   * Reads the values that a contract lists. For a column of text, it keeps those that are numbers.
   */
  public static List<ParsedValue> ofListed(
      LogicalType own, TimeSpelling spelling, Set<String> listed) {
    LogicalType type = own.isTextual() || own.isContainer() ? LogicalType.NUMBER : own;
    ValueReader reader = new ValueReader(type, spelling);
    return listed.stream()
        .map(
            text ->
                type.isTemporal() && text.matches("-?infinity")
                    ? ExactNumbers.read(text)
                    : reader.readStated(text))
        .filter(value -> value != SpecialValue.MALFORMED && value != SpecialValue.OVERSIZED)
        .toList();
  }

  private ParsedValue plain(String text) {
    if (type.isNumeric()) {
      return ExactNumbers.read(text);
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> ParsedValue.of(1);
      case "false" -> ParsedValue.of(0);
      default -> SpecialValue.MALFORMED;
    };
  }

  private ParsedValue temporal(TemporalAccessor time) {
    if (type == LogicalType.DATE && time instanceof LocalDate day) {
      return ParsedValue.of(day.toEpochDay());
    }
    if (type == LogicalType.TIME && time instanceof LocalTime local) {
      return ParsedValue.of(local.toNanoOfDay());
    }
    if (type == LogicalType.TIME && time instanceof OffsetTime offset) {
      return ParsedValue.of(
          offset.withOffsetSameInstant(ZoneOffset.UTC).toLocalTime().toNanoOfDay());
    }
    if (type == LogicalType.TIMESTAMP && time instanceof LocalDateTime local) {
      return temporal(local.toInstant(zone.getRules().getOffset(local)));
    }
    return type == LogicalType.TIMESTAMP && time.isSupported(ChronoField.INSTANT_SECONDS)
        ? new ExactValue(IsoTimes.micros(Instant.from(time)))
        : SpecialValue.MALFORMED;
  }
}
