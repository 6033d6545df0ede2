package dev.penstock.quality.internal.odcs;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.json.JsonCodec;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes maps, lists and scalars as YAML that any parser reads back with the same types. */
public final class YamlText {
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_][\\w.-]*");
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\x7f-\\xa0\\u2028\\u2029\\ufeff\\ufffe\\uffff\\p{Cs}]");

  private YamlText() {}

  public static String of(Map<?, ?> document) {
    StringBuilder text = new StringBuilder();
    write(document, "", "", text);
    return text.toString();
  }

  private static void write(Map<?, ?> map, String firstIndent, String indent, StringBuilder text) {
    String before = firstIndent;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      text.append(before).append(entry.getKey()).append(':');
      before = indent;
      if (entry.getValue() instanceof Map<?, ?> nested && !nested.isEmpty()) {
        write(nested, indent + "  ", indent + "  ", text.append('\n'));
      } else if (entry.getValue() instanceof List<?> list
          && !list.isEmpty()
          && list.get(0) instanceof Map) {
        text.append('\n');
        list.forEach(item -> write((Map<?, ?>) item, indent + "  - ", indent + "    ", text));
      } else {
        text.append(' ').append(inline(entry.getValue())).append('\n');
      }
    }
  }

  private static String inline(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(YamlText::inline).collect(joining(", ", "[", "]"));
    }
    if (value instanceof String text && !PLAIN.matcher(text).matches()) {
      return UNPRINTABLE
          .matcher(JsonCodec.write(text))
          .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }
    return value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value);
  }
}
