package dev.penstock.quality.internal.pattern;

import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of a pattern from left to right, for its parsers. */
final class PatternScanner {
  private final String text;
  private int position;

  PatternScanner(String text) {
    this.text = text;
  }

  boolean atEnd() {
    return position == text.length();
  }

  boolean sees(String next) {
    return text.startsWith(next, position);
  }

  boolean take(String next) {
    boolean seen = sees(next);
    position += seen ? next.length() : 0;
    return seen;
  }

  Optional<MatchResult> take(Pattern next) {
    Matcher matcher = next.matcher(text).region(position, text.length());
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    position = matcher.end();
    return Optional.of(matcher.toMatchResult());
  }

  int takeCodePoint() {
    int point = text.codePointAt(position);
    position += Character.charCount(point);
    return point;
  }

  /** An exception for a mistake in the text that was taken last. */
  IllegalArgumentException mistake(String clause) {
    return new IllegalArgumentException(
        "is not an ECMA-262 pattern at character %s: %s"
            .formatted(text.codePointCount(0, position), clause));
  }
}
