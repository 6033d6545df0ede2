package dev.penstock.runtime.internal.text;

import dev.penstock.runtime.PipelineException;
import java.util.Locale;
import java.util.regex.Pattern;

/** The rules for names and for text that callers hand in. */
public final class NameRules {
  /** The rule for names, worded to continue a sentence that starts with the name. */
  public static final String RULE =
      "must be 1 to 200 letters, digits, dots, dashes or underscores, starting with a letter or a digit";

  // Names become folders, variables and meter tags.
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,199}");
  private static final int MAX_TEXT = 2_000;

  private NameRules() {}

  public static boolean isValid(String name) {
    return NAME.matcher(name).matches();
  }

  public static String require(String kind, String name) {
    if (!isValid(name)) {
      throw PipelineException.invalid(
          "Cannot use the %s name %s: it %s.".formatted(kind, SafeText.quote(name), RULE));
    }
    return name;
  }

  /** Admits short text that will be stored as it is. */
  public static String requireText(String kind, String text) {
    if (text.isBlank() || text.length() > MAX_TEXT || !SafeText.isStorable(text)) {
      throw PipelineException.invalid(
          "Cannot use that " + kind + ": it must be 1 to " + MAX_TEXT + " characters of text.");
    }
    if (SecretRedactor.holdsCredential(text)) {
      throw PipelineException.invalid(
          "Cannot use that "
              + kind
              + ": it holds a credential, and would be stored. Leave it out.");
    }
    return text;
  }

  /** The name as part of an environment variable: upper case, other signs as underscores. */
  public static String asVariable(String name) {
    return name.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_");
  }
}
