package dev.penstock.runtime.internal.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Takes secrets out of text that is about to be logged, stored or thrown. */
public final class Redactor {
  /** Knows what credentials look like, and no particular secret. */
  public static final Redactor PATTERNS = new Redactor(List.of());

  private static final String MASK = "***";

  /** Masking a shorter value would shred the text, and give the value away by its gaps. */
  private static final int MIN_SECRET_LENGTH = 4;

  // Each pattern keeps its first group. User info runs to the last @, since passwords hold any
  // sign.
  private static final List<Pattern> CREDENTIALS =
      List.of(
          Pattern.compile("(//[^\\s/:@]{0,256}:)\\S{1,1024}(?=@)"),
          Pattern.compile(
              "(?i)((?:password|passwd|pwd|secret|token|api[_-]?key|access[_-]?key)\"?\\s{0,4}"
                  + "(?:=|(?<=\"):)\\s{0,4})(?:\"[^\"]*+\"|'[^']*+'|\\{[^}]*+}|[^\\s&;]++)"),
          Pattern.compile("(?i)(\\bbearer\\s|authorization:\\s?basic\\s)[\\w.~+/=-]++"));

  private final List<String> secrets;

  /** Also masks these exact values. */
  public Redactor(Collection<String> secrets) {
    this.secrets =
        secrets.stream()
            .filter(secret -> secret.length() >= MIN_SECRET_LENGTH)
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  /** Whether the text spells out a credential, rather than naming a variable that holds one. */
  public static boolean holdsCredential(String text) {
    return CREDENTIALS.stream()
        .flatMap(credential -> credential.matcher(text).results())
        .anyMatch(match -> !text.substring(match.end(1), match.end()).matches("(?s)[\"']?\\$.*"));
  }

  public String apply(String text) {
    String result = text;
    for (String secret : secrets) {
      result = result.replace(secret, MASK);
    }
    for (Pattern credential : CREDENTIALS) {
      result = credential.matcher(result).replaceAll("$1" + MASK);
    }
    return result;
  }
}
