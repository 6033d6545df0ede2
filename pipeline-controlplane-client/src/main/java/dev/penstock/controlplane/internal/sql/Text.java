package dev.penstock.controlplane.internal.sql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement as it was written, and as JDBC takes it.
 *
 * @param names of its parameters, in order; a {@code ?} is named by its position among those
 * @param changes the table that it writes to
 * @param tables all of the store's that it names
 */
record Text(String jdbc, List<String> names, Optional<String> changes, Set<String> tables) {
  private static final int MAX_KEPT = 2_000;
  private static final Pattern PARAMETER = Pattern.compile("'[^']*+'|\"[^\"]*+\"|::|:(\\w++)|\\?");
  private static final Pattern TABLE = Pattern.compile("\\bpipeline_\\w++");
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
    Set<String> tables = new HashSet<>();
    for (Matcher table = TABLE.matcher(sql); table.find(); ) {
      tables.add(table.group());
    }
    Matcher target = TARGET.matcher(sql);
    return new Text(
        found.appendTail(jdbc).toString(),
        List.copyOf(names),
        target.find() ? Optional.of(target.group(1)) : Optional.empty(),
        Set.copyOf(tables));
  }
}
