package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.yaml.YamlFields;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parsers for {@link YamlFields#parsed}. Each refuses with the rest of a sentence. */
public final class ValueParsers {
  private static final Pattern SHORT_DURATION = Pattern.compile("(?i)(\\d{1,9}) ?(ms|[smhd])");
  private static final Pattern MEMORY = Pattern.compile("(?i)(\\d{1,6}) ?([mg])i?b?");

  private ValueParsers() {}

  static String name(String text) {
    if (!NameRules.isValid(text)) {
      throw new IllegalArgumentException(NameRules.RULE);
    }
    return text;
  }

  /** Text that is stored and shown as it stands. */
  public static String literal(String text) {
    if (EnvReferences.occurIn(text)) {
      throw new IllegalArgumentException("cannot be a reference, since its value is stored");
    }
    return withoutSecret(text);
  }

  /** A path, a URI or a table, which is stored as written and resolved on the worker. */
  static String place(String text) {
    if (!EnvReferences.areWellFormedIn(withoutSecret(text))) {
      throw new IllegalArgumentException("has a reference that is not of the form ${env:NAME}");
    }
    if (text.startsWith("~")) {
      throw new IllegalArgumentException("starts with ~, which is not expanded; write ${env:HOME}");
    }
    return text;
  }

  private static String withoutSecret(String text) {
    if (text.isBlank() || !SafeText.isStorable(text) || text.length() > 2_000) {
      throw new IllegalArgumentException("must be 1 to 2,000 characters of text");
    }
    if (SecretRedactor.holdsCredential(text)) {
      throw new IllegalArgumentException("holds a credential; write ${env:NAME} in its place");
    }
    return text;
  }

  static String catalogTable(String text) {
    if (!text.matches("\\w{1,128}(\\.\\w{1,128}){0,2}")) {
      throw new IllegalArgumentException("is not a table's name such as gold.orders");
    }
    return text;
  }

  static String partitionKey(String text) {
    try {
      return new Partition(text, "2000-01-01").key();
    } catch (PipelineException e) {
      throw new IllegalArgumentException(
          "must be at most 64 letters, digits or underscores, starting with a letter", e);
    }
  }

  public static Duration duration(String text, Duration min, Duration max) {
    Matcher brief = SHORT_DURATION.matcher(text);
    Duration duration;
    try {
      duration =
          brief.matches() && brief.group(2).equalsIgnoreCase("ms")
              ? Duration.ofMillis(Long.parseLong(brief.group(1)))
              : Duration.parse(
                  brief.matches()
                      ? (brief.group(2).equalsIgnoreCase("d") ? "P" : "PT") + text.replace(" ", "")
                      : text);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException("is not a duration such as 90s, 2h, 30d or PT1H30M", e);
    }
    if (duration.compareTo(min) < 0 || duration.compareTo(max) > 0) {
      throw new IllegalArgumentException("must be from " + min + " to P" + max.toDays() + "D");
    }
    return duration;
  }

  /** A duration of up to a hundred years. */
  public static Duration period(String text) {
    return duration(text, Duration.ZERO, Duration.ofDays(36_500));
  }

  static long memory(String text) {
    Matcher size = MEMORY.matcher(text);
    long bytes =
        size.matches()
            ? Long.parseLong(size.group(1)) << (size.group(2).equalsIgnoreCase("g") ? 30 : 20)
            : 0;
    if (bytes < 32 << 20) {
      throw new IllegalArgumentException("is not a size of 32Mi or more, such as 512Mi or 4Gi");
    }
    return bytes;
  }
}
