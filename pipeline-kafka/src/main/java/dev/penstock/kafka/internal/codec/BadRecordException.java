package dev.penstock.kafka.internal.codec;

/**
 * One record or row cannot be decoded or encoded, and never will be. Its message is a clause that
 * holds no cell.
 */
public final class BadRecordException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadRecordException(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
