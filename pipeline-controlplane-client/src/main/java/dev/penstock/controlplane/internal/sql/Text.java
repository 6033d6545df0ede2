package dev.penstock.controlplane.internal.sql;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement as it was written, and as JDBC takes it.
 *
 * @param names of its parameters, in order; a {@code ?} is named by its position among those
 * @param changes the tables that it writes to
 * @param tables all of the store's that it names
 */
record Text(String jdbc, List<String> names, Set<String> changes, Set<String> tables) {
  private static final int MAX_KEPT = 2_000;
  private static final Pattern PARAMETER = Pattern.compile("'[^']*+'|\"[^\"]*+\"|::|:(\\w++)|\\?");
  private static final Pattern TABLE = Pattern.compile("\\b(pipeline_\\w++)");
  private static final Pattern TARGET =
      Pattern.compile("(?:INSERT INTO|DELETE FROM|UPDATE) (pipeline_\\w++)");
  private static final Map<String, Text> PARSED = new ConcurrentHashMap<>();

  static Text of(String sql) {
    Text text = PARSED.get(sql);
    if (text == null) {
      if (PARSED.size() >= MAX_KEPT) {
        PARSED.clear();
      }
      text = parse(sql);
      PARSED.put(sql, text);
    }
    return text;
  }

  private static Text parse(String sql) {
    List<String> names = new ArrayList<>();
    StringBuilder jdbc = new StringBuilder();
    int positional = 0;
    Matcher found = PARAMETER.matcher(sql);
    while (found.find()) {
      if (found.group(1) != null || found.group().equals("?")) {
        names.add(found.group(1) == null ? Integer.toString(positional++) : found.group(1));
        found.appendReplacement(jdbc, "?");
      }
    }
    return new Text(
        found.appendTail(jdbc).toString(), List.copyOf(names), all(TARGET, sql), all(TABLE, sql));
  }

  private static Set<String> all(Pattern tables, String sql) {
    return tables.matcher(sql).results().map(found -> found.group(1)).collect(toUnmodifiableSet());
  }
}
