package dev.penstock.quality.internal.rows;

/**
 * The data cannot be read to its end. No cause is attached, since parsers' messages quote cells.
 */
public final class UnreadableDataException extends Exception {
  private final String reason;

  /** The {@code reason} is a clause that holds no cell value. */
  public UnreadableDataException(String reason) {
    super(reason);
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
