package dev.penstock.benchmarks.store;

import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/**
 * Times a step in the store of a stream that has run for a year, and in that of one that has run
 * for a day, in turns. The past is stepped through sparsely, but leaves as many versions as a step
 * each second would: one for each minute of 3 hours, each hour of 7 days, and each day and daily
 * reader.
 */
public final class StreamHistoryBenchmark {
  private static final Instant END = Instant.parse("2027-07-01T12:00:00Z");
  private static final int WARM_UPS = 10;

  /** The rounds span more than an hour, so they include the merging of old steps. */
  private static final int ROUNDS = 61;

  private static final int STEPS_A_ROUND = 20;
  private static final Duration STEP = Duration.ofSeconds(3);
  private static final String ROWS =
      """
      SELECT sum((xpath('//n/text()', query_to_xml('SELECT count(*) AS n FROM ' || relid::regclass, false, true, '')))[1]::text::bigint)
      FROM pg_stat_user_tables
      """;

  private StreamHistoryBenchmark() {}

  public static void main(String[] args) throws Exception {
    try (DurablePostgres cluster = new DurablePostgres()) {
      System.out.println(cluster.describe());
      String dayUrl = cluster.create("after_day");
      String yearUrl = cluster.create("after_year");
      try (SimulatedStream day = aged(dayUrl, cluster.folder().resolve("day"), 1);
          SimulatedStream year = aged(yearUrl, cluster.folder().resolve("year"), 365)) {
        JsonObject result = new JsonObject();
        JsonObject daySize = size(dayUrl);
        JsonObject yearSize = size(yearUrl);
        long rowsBefore = number(yearUrl, ROWS);
        List<Double> young = new ArrayList<>();
        List<Double> old = new ArrayList<>();
        for (int round = -WARM_UPS; round < ROUNDS; round++) {
          boolean dayFirst = round % 2 == 0;
          double first = stepMillis(dayFirst ? day : year);
          double second = stepMillis(dayFirst ? year : day);
          if (round >= 0) {
            young.add(dayFirst ? first : second);
            old.add(dayFirst ? second : first);
          }
        }
        System.out.println(
            JsonCodec.write(
                result
                    .with("stepAfterYearVsDay", SummaryStatistics.ratio(old, young))
                    .with(
                        "day",
                        daySize.with(
                            "stepMillis",
                            SummaryStatistics.rounded(SummaryStatistics.median(young))))
                    .with(
                        "year",
                        yearSize.with(
                            "stepMillis", SummaryStatistics.rounded(SummaryStatistics.median(old))))
                    .with("furtherSteps", (WARM_UPS + ROUNDS) * STEPS_A_ROUND)
                    .with("rowsAddedByThem", number(yearUrl, ROWS) - rowsBefore)));
      }
    }
  }

  private static SimulatedStream aged(String url, Path home, int days) throws IOException {
    SimulatedStream stream = new SimulatedStream(url, home, END.minus(Duration.ofDays(days)));
    while (stream.now().isBefore(END)) {
      LocalDate before = LocalDate.ofInstant(stream.now().minusSeconds(1), ZoneOffset.UTC);
      LocalDate today = LocalDate.ofInstant(stream.now(), ZoneOffset.UTC);
      long hoursLeft = Duration.between(stream.now(), END).toHours();
      stream.step(
          hoursLeft <= 4 ? Duration.ofMinutes(1) : Duration.ofHours(hoursLeft <= 8 * 24 ? 1 : 12));
      // The first step after midnight has taken the watermark past the day before.
      if (today.isAfter(before)) {
        stream.report();
        stream.read(before);
        stream.step(Duration.ZERO);
      }
    }
    return stream;
  }

  private static double stepMillis(SimulatedStream stream) {
    stream.report();
    long nanos = 0;
    for (int step = 0; step < STEPS_A_ROUND; step++) {
      nanos += stream.step(STEP);
    }
    return nanos / 1e6 / STEPS_A_ROUND;
  }

  /** The rows and bytes are of all tables, so they include the daily reader's runs. */
  private static JsonObject size(String url) throws SQLException {
    DurablePostgres.execute(url, "VACUUM ANALYZE");
    return new JsonObject()
        .with(
            "versions",
            number(url, "SELECT count(*) FROM pipeline_version WHERE steps IS NOT NULL"))
        .with("pins", number(url, "SELECT count(*) FROM pipeline_pin"))
        .with("rows", number(url, ROWS))
        .with(
            "bytes",
            number(url, "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"));
  }

  private static long number(String url, String query) throws SQLException {
    return Long.parseLong(DurablePostgres.value(url, query));
  }
}
