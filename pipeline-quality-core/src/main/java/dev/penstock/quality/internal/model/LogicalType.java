package dev.penstock.quality.internal.model;

/** The types of column whose values can be checked. */
public enum LogicalType {
  STRING("a string"),
  INTEGER("an integer like -1234"),
  NUMBER("a number like -1234.5"),
  BOOLEAN("true or false"),
  DATE("a date like 1999-12-31"),
  TIMESTAMP("a timestamp like 1999-12-31T23:59:00Z"),
  TIME("a time like 23:59:00");

  private final String description;

  LogicalType(String description) {
    this.description = description;
  }

  /** Completes "is not ...", and shows the spelling that is expected. */
  public String description() {
    return description;
  }
}
