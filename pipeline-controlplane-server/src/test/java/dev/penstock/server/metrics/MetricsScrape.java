package dev.penstock.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.server.ServerWithWorker;
import java.math.BigDecimal;
import java.net.http.HttpResponse;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code /metrics} answered. */
record MetricsScrape(String text) {
  private static final Pattern LABEL = Pattern.compile("(\\w+)=\"([^\"]*)\"");
  private static final List<String> LABEL_ORDER =
      List.of("asset", "pipeline", "kind", "status", "subscriber", "method", "route", "code");

  static MetricsScrape of(ServerWithWorker here, String token) {
    HttpResponse<String> answer = ServerWithWorker.send(here.request("/metrics", token));
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    assertThat(answer.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("text/plain")
        .contains("version=0.0.4");
    return new MetricsScrape(answer.body());
  }

  /**
   * The samples of one metric, each as labels and a plain number: {@code pipeline=orders 1}. The
   * labels are in the manual's order, since their order in a scrape means nothing.
   */
  List<String> samples(String metric) {
    return lines()
        .filter(line -> line.matches("pipeline_" + metric + "[{ ].*"))
        .map(MetricsScrape::sample)
        .toList();
  }

  List<String> ofTheStore() {
    return lines().filter(line -> !line.startsWith("pipeline_server_")).toList();
  }

  private Stream<String> lines() {
    return text.lines()
        .filter(line -> !line.startsWith("#"))
        .map(
            line -> {
              int value = line.lastIndexOf(' ') + 1;
              return line.substring(0, value)
                  + new BigDecimal(line.substring(value)).stripTrailingZeros().toPlainString();
            });
  }

  private static String sample(String line) {
    String labels =
        LABEL
            .matcher(line)
            .results()
            .sorted(Comparator.comparing(label -> LABEL_ORDER.indexOf(label.group(1))))
            .map(label -> label.group(1) + "=" + label.group(2))
            .collect(Collectors.joining(","));
    return (labels + line.substring(line.lastIndexOf(' '))).strip();
  }
}
