package dev.penstock.quality.internal.value;

/** Limits on the columns of a text file, and on the characters in one field and in one row. */
public final class TextLimits {
  public static final int COLUMNS = 10_000;

  public static final int FIELD = 1_000_000;

  public static final int ROW = 16_000_000;

  private TextLimits() {}
}
