package dev.penstock.quality.internal.measure;

/**
 * An addition to a message that helps to explain a count of violations.
 *
 * @param emptyStrings how many of the counted values are empty strings
 * @param hint continues a message, as "; for another spelling ..." does; may be empty
 */
public record CountNote(long emptyStrings, String hint) {
  public static final CountNote NONE = new CountNote(0, "");

  /** Continues the message; may be empty. */
  public String text() {
    return emptyStrings == 0
        ? hint
        : ", counting " + emptyStrings + " where it is an empty string and not null" + hint;
  }

  CountNote plus(CountNote other) {
    return new CountNote(emptyStrings + other.emptyStrings, hint.isEmpty() ? other.hint : hint);
  }
}
