package dev.penstock.quality.internal.value;

/** A date or a time that databases have and {@code java.time} lacks: an infinity, or 24:00. */
public record EdgeTime(LogicalType type, boolean zoned, ParsedValue value, String spelling) {
  @Override
  public String toString() {
    return spelling;
  }
}
