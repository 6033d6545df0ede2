package dev.penstock.quality.internal.jdbc;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Parses the text in which PostgreSQL prints arrays, composite values, hstore and bytea. */
final class PostgresLiteral {
  private final String text;
  private int at;

  private PostgresLiteral(String text, int at) {
    this.text = text;
    this.at = at;
  }

  /** Parses an array into nested lists, one level for each dimension. It skips bounds as [0:1]=. */
  static Object array(String text, char delimiter, Function<String, Object> item) {
    return new PostgresLiteral(text, text.indexOf('{')).items(delimiter, item);
  }

  static Object composite(String text, Map<String, Function<String, Object>> fields) {
    PostgresLiteral literal = new PostgresLiteral(text, 0);
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    fields.forEach(
        (name, parser) -> {
          literal.at++;
          values.put(name, literal.value(",)", "", parser));
        });
    return values;
  }

  static Object hstore(String text) {
    PostgresLiteral literal = new PostgresLiteral(text, 0);
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    while (literal.at < text.length()) {
      String key = literal.quoted();
      literal.at += "=>".length();
      values.put(key, literal.value(",", "NULL", value -> value));
      literal.at += ", ".length();
    }
    return values;
  }

  static Object bytes(String text) {
    if (!text.startsWith("\\x")) {
      throw new IllegalArgumentException("The setting bytea_output is not hex.");
    }
    return HexFormat.of().parseHex(text, 2, text.length());
  }

  private List<@Nullable Object> items(char delimiter, Function<String, Object> item) {
    List<@Nullable Object> items = new ArrayList<>();
    String ends = delimiter + "}";
    at++;
    while (!skips('}')) {
      items.add(text.charAt(at) == '{' ? items(delimiter, item) : value(ends, "NULL", item));
      skips(delimiter);
    }
    return items;
  }

  /** Reads a value in quotes, or up to one of the {@code ends}. Only the latter can spell null. */
  private @Nullable Object value(
      String ends, String nullSpelling, Function<String, Object> parser) {
    if (text.charAt(at) == '"') {
      return parser.apply(quoted());
    }
    int start = at;
    while (at < text.length() && ends.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    String bare = text.substring(start, at);
    return bare.equals(nullSpelling) ? null : parser.apply(bare);
  }

  /**
   * Reads a quoted value. An array escapes a quote with a backslash, and a composite doubles it.
   */
  private String quoted() {
    StringBuilder value = new StringBuilder();
    at++;
    while (true) {
      char next = text.charAt(at++);
      if (next == '"' && !skips('"')) {
        return value.toString();
      }
      value.append(next == '\\' ? text.charAt(at++) : next);
    }
  }

  private boolean skips(char expected) {
    boolean found = at < text.length() && text.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }
}
