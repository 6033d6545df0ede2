package dev.penstock.quality.internal.scan;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes each pass through a group of a pattern cost something. At the end of a value, groups can
 * backtrack for ever without reading a character. An empty lookahead changes no match, but under
 * transparent bounds it asks the input for its length.
 */
final class GroupMeters {
  private static final int HARMLESS_GROUPS = 8;
  private static final Pattern TOKEN =
      Pattern.compile("(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\c?.|\\[\\^?]?|]|\\(\\?[a-zA-Z-]*\\)|\\)");
  private static final Pattern COMMENTS_FLAG = Pattern.compile("\\(\\?[a-zA-Z]*x");

  private GroupMeters() {}

  /**
   * The pattern with a meter in each group; or as it is, if it has comments or little to repeat.
   */
  static String insert(String pattern) {
    boolean harmless =
        pattern.chars().filter(it -> it == ')').count() <= HARMLESS_GROUPS
            && !pattern.contains("){");
    if (harmless || COMMENTS_FLAG.matcher(pattern).find()) {
      return pattern;
    }
    StringBuilder metered = new StringBuilder();
    Matcher token = TOKEN.matcher(pattern);
    int classes = 0;
    while (token.find()) {
      String text = token.group();
      classes = Math.max(0, classes + (text.startsWith("[") ? 1 : text.equals("]") ? -1 : 0));
      token.appendReplacement(metered, classes == 0 && text.equals(")") ? "(?=))" : "$0");
    }
    return token.appendTail(metered).toString();
  }
}
