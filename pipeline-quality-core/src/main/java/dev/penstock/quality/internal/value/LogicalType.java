package dev.penstock.quality.internal.value;

import java.util.Locale;

/** What a column's values are compared as. */
public enum LogicalType {
  /** The contract gives no type, so values are compared by their spelling. */
  ANY("a value"),
  STRING("a string"),
  INTEGER("an integer like -1234"),
  NUMBER("a number like -1234.5"),
  BOOLEAN("true or false"),
  DATE("a date like 1999-12-31"),
  TIMESTAMP("a timestamp like 1999-12-31T23:59:00Z"),
  TIME("a time like 23:59:00"),
  OBJECT("an object"),
  ARRAY("an array");

  private final String description;

  LogicalType(String description) {
    this.description = description;
  }

  /** Completes "is not ...", and shows the spelling that is expected. */
  public String description() {
    return description;
  }

  public boolean isTextual() {
    return this == ANY || this == STRING;
  }

  public boolean isNumeric() {
    return this == INTEGER || this == NUMBER;
  }

  public boolean isTemporal() {
    return this == DATE || this == TIMESTAMP || this == TIME;
  }

  public boolean isContainer() {
    return this == OBJECT || this == ARRAY;
  }

  /** The type's name in ODCS. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
