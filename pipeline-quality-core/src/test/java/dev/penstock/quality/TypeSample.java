package dev.penstock.quality;

import java.util.List;
import java.util.stream.Stream;

/**
 * A column that holds a value twice, then the nearest other value that the test can think of, which
 * is the greater.
 *
 * @param value the first of them, as a contract states it
 */
public record TypeSample(String logicalType, String value) {
  /** A property whose rules each fail in one row, if both values are read exactly. */
  public String property(String name) {
    String bound = isOrdered() ? ", logicalTypeOptions: {maximum: " + quoted() + "}" : "";
    return "name: %s, logicalType: %s, unique: true, enum: [%s]%s, quality: [{type: sql, mustBe: 0, query: 'SELECT count(DISTINCT CAST({property} AS text)) FROM {object}'}]"
        .formatted(name, logicalType, quoted(), bound);
  }

  /** What {@link #property} must find. */
  public List<String> faults(String name) {
    return Stream.of("unique FAILED 1", "enum FAILED 1", "maximum FAILED 1", "sql FAILED 2")
        .filter(fault -> isOrdered() || !fault.startsWith("maximum"))
        .map(fault -> name + "_" + fault)
        .toList();
  }

  /** A property for arrays of the values, of which one row breaks the list. */
  String arrayProperty(String name) {
    return "name: %s, logicalType: array, items: {logicalType: %s, enum: [%s]}"
        .formatted(name, logicalType, quoted());
  }

  private boolean isOrdered() {
    return logicalType.matches("integer|number|date|time|timestamp");
  }

  private String quoted() {
    return "'" + value.replace("'", "''") + "'";
  }
}
