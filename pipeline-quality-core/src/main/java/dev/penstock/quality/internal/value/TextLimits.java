package dev.penstock.quality.internal.value;

/** How large the parts of a text file may be. */
public final class TextLimits {
  public static final int COLUMNS = 10_000;

  /** In characters. */
  public static final int FIELD = 1_000_000;

  /** In characters. */
  public static final int ROW = 16_000_000;

  private TextLimits() {}
}
