package dev.penstock.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.server.Watched;
import java.net.http.HttpResponse;
import java.util.List;

/** What {@code /metrics} answered. */
record Scrape(String text) {
  static Scrape of(Watched here, String token) {
    HttpResponse<String> answer = Watched.send(here.request("/metrics", token));
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    assertThat(answer.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("text/plain")
        .contains("version=0.0.4");
    return new Scrape(answer.body());
  }

  /** Its samples, each as labels and a value with no quotes: {@code pipeline=orders 1}. */
  List<String> samples(String metric) {
    return text.lines()
        .filter(line -> line.matches("pipeline_" + metric + "[{ ].*"))
        .map(line -> line.replaceFirst("^\\w+", "").replaceAll("[{}\"]", "").strip())
        .toList();
  }

  List<String> ofTheStore() {
    return text.lines().filter(line -> !line.matches("(#|pipeline_server_).*")).toList();
  }
}
