package dev.penstock.quality.internal.model;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of a rule of {@code type: sql}. */
public final class QueryText {
  private static final Pattern OBJECT = Pattern.compile("\\$?\\{(?:object|table|model)}");
  private static final Pattern PROPERTY = Pattern.compile("\\$?\\{(?:property|column|field)}");
  private static final Pattern PLACEHOLDER = Pattern.compile("(" + OBJECT + ")|" + PROPERTY);
  private static final Pattern QUOTED_OR_COMMENT =
      Pattern.compile("'[^']*'|\"[^\"]*\"|--[^\\r\\n]*");

  private QueryText() {}

  /** Strips white space and a final semicolon. */
  public static String trim(String query) {
    String bare = query.strip();
    return bare.endsWith(";") ? bare.substring(0, bare.length() - 1) : bare;
  }

  public static boolean namesProperty(String query) {
    return PROPERTY.matcher(query).find();
  }

  /** False if the query may hold a second statement, which could end the read-only transaction. */
  public static boolean isOneStatement(String query) {
    String bare = PLACEHOLDER.matcher(query).replaceAll("x");
    return !bare.contains(";")
        || !(bare.contains("$")
            || bare.contains("\\")
            || bare.contains("/*")
            || QUOTED_OR_COMMENT.matcher(bare).replaceAll(" ").contains(";"));
  }

  /** Fills in the placeholders with names that are already quoted. */
  public static String fill(String query, String object, String property) {
    return PLACEHOLDER
        .matcher(query)
        .replaceAll(found -> Matcher.quoteReplacement(found.group(1) == null ? property : object));
  }
}
