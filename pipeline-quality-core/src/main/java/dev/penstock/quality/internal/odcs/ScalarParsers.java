package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.internal.yaml.YamlFields;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Parsers for {@link YamlFields#parsed}. */
final class ScalarParsers {
  private ScalarParsers() {}

  /** Reads one of {@code words} in any letter case. A refusal names the closest of them. */
  static Function<String, String> oneOf(List<String> words, String what) {
    return text ->
        words.stream()
            .filter(text::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "is not " + what + SpellingHint.hint(text, words)));
  }

  /** Reads a finite number. */
  static BigDecimal number(String text) {
    ParsedValue value = ExactNumbers.read(text.strip());
    if (value instanceof ParsedValue.ExactValue exact) {
      return exact.number();
    }
    throw new IllegalArgumentException(
        value == ParsedValue.SpecialValue.OVERSIZED
            ? "is past the limit of " + ExactNumbers.LIMITS
            : "is not " + LogicalType.NUMBER.description());
  }

  /** Reads a number, or a truth value as 1 or 0. */
  static BigDecimal figure(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> BigDecimal.ONE;
      case "false" -> BigDecimal.ZERO;
      default -> number(text);
    };
  }
}
