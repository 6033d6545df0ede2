package dev.penstock.quality.internal.value;

import dev.penstock.quality.internal.model.LogicalType;

/** A date or a time that databases have and {@code java.time} lacks: an infinity, or 24:00. */
public record EdgeTime(LogicalType type, boolean zoned, Value value, String spelling) {
  @Override
  public String toString() {
    return spelling;
  }
}
