package dev.penstock.server.internal.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.controlplane.internal.jdbc.query.StoreFigures;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Prometheus's text format. Every name gets the prefix {@code pipeline_}. */
final class Exposition {
  static final String MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private static final String PREFIX = "pipeline_";

  /** The labels are names and values in turn; one with an empty value is left out. */
  record Sample(List<String> labels, BigDecimal value) {}

  private final StringBuilder text = new StringBuilder();
  private boolean truncated;

  void gauge(String name, String help, BigDecimal value) {
    gauge(name, help, Stream.of(new Sample(List.of(), value)));
  }

  /** Takes the first {@link StoreFigures#MAX_ROWS}. */
  void gauge(String name, String help, Stream<Sample> samples) {
    family(name, "gauge", help);
    Iterator<Sample> each = samples.iterator();
    for (int i = 0; i < StoreFigures.MAX_ROWS && each.hasNext(); i++) {
      Sample next = each.next();
      sample(name, next.labels(), next.value());
    }
    truncated |= each.hasNext();
  }

  /** Notes whether the store had more to list. */
  <T> Stream<T> rows(List<T> read) {
    truncated |= read.size() > StoreFigures.MAX_ROWS;
    return read.stream();
  }

  void family(String name, String type, String help) {
    text.append("# HELP " + PREFIX + name + " " + help + "\n");
    text.append("# TYPE " + PREFIX + name + " " + type + "\n");
  }

  void sample(String name, List<String> labels, BigDecimal value) {
    StringJoiner pairs = new StringJoiner(",", "{", "}").setEmptyValue("");
    for (int i = 0; i < labels.size(); i += 2) {
      if (!labels.get(i + 1).isEmpty()) {
        pairs.add(labels.get(i) + "=\"" + escaped(labels.get(i + 1)) + "\"");
      }
    }
    text.append(PREFIX).append(name).append(pairs).append(' ');
    text.append(value.stripTrailingZeros().toPlainString()).append('\n');
  }

  byte[] end() {
    gauge(
        "metrics_truncated",
        "1 if series were left out, since a metric has at most " + StoreFigures.MAX_ROWS + ".",
        truncated ? BigDecimal.ONE : BigDecimal.ZERO);
    return text.toString().getBytes(UTF_8);
  }

  private static String escaped(String value) {
    return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }
}
