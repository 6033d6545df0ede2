package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.text.SpellingHint;
import java.util.List;

/** Makes the parts of a {@link SinkException}'s message, which is logged and stored. */
public final class SinkMessages {
  private SinkMessages() {}

  /**
   * A clause for a client library's exception. Credentials are masked, and so are the cells that
   * JDBC drivers and the other libraries that Penstock knows quote in their messages.
   */
  public static String describe(Throwable thrown) {
    return FailureAnalysis.describe(thrown, SecretRedactor.PATTERNS, Classification.INTERNAL)
        .replaceFirst("\\.$", "");
  }

  /**
   * At most 500 characters of text that holds no cell, with what looks like a credential masked.
   */
  public static String redact(String text) {
    return SafeText.shorten(SecretRedactor.PATTERNS.apply(text), 500);
  }

  /** A name on one line, with nothing in it that a terminal would obey. */
  public static String printable(String name) {
    return SafeText.line(name);
  }

  /** Such as "1 row" or "1,024 rows". */
  public static String count(long count, String noun) {
    return SafeText.count(count, noun);
  }

  /** A hint in brackets, with a space before it, that follows a name which is none of the known. */
  public static String spellingHint(String name, List<String> known) {
    return SpellingHint.hint(name, known);
  }
}
