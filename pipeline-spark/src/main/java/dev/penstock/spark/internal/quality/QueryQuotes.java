package dev.penstock.spark.internal.quality;

import dev.penstock.spark.internal.frame.SparkColumns;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives a query's quotes the meaning that they have in the other engines. Spark takes {@code
 * "total"} for text and {@code 'O''Neil'} for ONeil, so a rule would find no row, and pass.
 */
final class QueryQuotes {
  private static final Pattern QUOTED_OR_COMMENT =
      Pattern.compile(
          String.join(
              "|",
              "\"((?:[^\"]++|\"\")*+)\"",
              "\\b[rR]'[^']*+'",
              "'((?:[^'\\\\]++|\\\\.|'')*+)'",
              "`[^`]*+`",
              "--[^\\r\\n]*+",
              "/\\*.*?\\*/"),
          Pattern.DOTALL);

  private static final Pattern ESCAPE = Pattern.compile("\\\\.|''", Pattern.DOTALL);

  private QueryQuotes() {}

  static String forSpark(String query) {
    return QUOTED_OR_COMMENT
        .matcher(query)
        .replaceAll(found -> Matcher.quoteReplacement(respell(found)));
  }

  private static String respell(MatchResult found) {
    String name = found.group(1);
    String text = found.group(2);
    if (name != null) {
      return SparkColumns.quoted(name.replace("\"\"", "\""));
    }
    return text == null
        ? found.group()
        : "'"
            + ESCAPE.matcher(text).replaceAll(it -> it.group().equals("''") ? "\\\\'" : "$0")
            + "'";
  }
}
