package dev.penstock.quality.internal.sql;

import static dev.penstock.quality.TestContracts.brief;
import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.quality.Data;
import dev.penstock.quality.DataContract;
import dev.penstock.quality.Rule;
import dev.penstock.quality.TestDatabases;
import dev.penstock.quality.internal.sql.RawParquet.Logical;
import dev.penstock.quality.internal.sql.RawParquet.Physical;
import dev.penstock.quality.internal.sql.RawParquet.Unit;
import dev.penstock.runtime.CheckResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** SQL rules on times that are finer than DuckDB's ordinary types. */
class NanosecondsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          count(DISTINCT v) FROM orders                                             | FAILED 3
          max(epoch_ns(v)) FROM orders                                              | FAILED 1002
          min(epoch_ns(v)) FROM orders                                              | FAILED -1
          count(*) FROM orders WHERE v > '1970-01-01 00:00:00.000001001Z'           | FAILED 1
          count(*) FROM orders WHERE v < now() - INTERVAL 1 DAY                     | FAILED 3
          count(*) FROM orders WHERE year(v) = 1969                                 | ERROR
          count(*) FROM orders WHERE v::DATE < '1970-01-01'                         | FAILED 1
          count(*) FROM orders WHERE year(v AT TIME ZONE 'UTC') = 1969              | ERROR
          min(year(v::TIMESTAMPTZ AT TIME ZONE 'UTC')) FROM orders                  | FAILED 1970
          count(*) FROM orders WHERE v > now()                                      | PASSED 0
          count(*) FROM orders WHERE v < DATE '9999-12-31'                          | FAILED 3
          count(*) FROM orders a, orders b WHERE a.v > b.v                          | FAILED 3
          count(DISTINCT v) FROM orders WHERE v < now()                             | ERROR
          count(DISTINCT v::TIMESTAMPTZ) FROM orders WHERE v::TIMESTAMPTZ < now()   | FAILED 2
          """)
  void aQueryOnParquetOrOnACopyIsExactOrAnError(String query, String expected) throws IOException {
    Path file =
        RawParquet.of(Physical.INT96)
            .write(
                folder.resolve("a.parquet"),
                "ffff4e91944e00008b3d2500",
                "e9030000000000008c3d2500",
                "ea030000000000008c3d2500");
    List<Map<String, Instant>> rows =
        List.of(-1, 1001, 1002).stream()
            .map(nanos -> Map.of("v", Instant.EPOCH.plusNanos(nanos)))
            .toList();
    List<Data> all = new ArrayList<>(List.of(Data.file(file), Data.of(rows)));
    for (boolean utc : List.of(true, false)) {
      RawParquet nanos = RawParquet.of(Physical.INT64).as(Logical.TIMESTAMP, Unit.NANOS, utc);
      all.add(Data.file(nanos.write(folder.resolve(utc + ".parquet"), -1, 1001, 1002)));
    }
    for (Data data : all) {
      assertThat(brief(run("timestamp", query, data))).isEqualTo("v_sql " + expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          [$]            | v[1]
          {'at': $}      | v['at']
          MAP {'at': $}  | v['at']
          """)
  void aQueryCannotReadNestedNanoseconds(String container, String path) throws SQLException {
    String query = "count(*) FROM orders WHERE year(%s) = 2019".formatted(path);
    Function<String, String> data =
        fraction ->
            "SELECT %s AS v"
                .formatted(
                    container.replace("$", "TIMESTAMP_NS '2019-12-31 23:59:59." + fraction + "'"));

    assertThat(onParquet(query, data.apply("999999999")).message())
        .contains("the column v of a.parquet nests the type TIMESTAMP(NANOS)");
    assertThat(brief(onParquet(query, data.apply("999999")))).isEqualTo("sql FAILED 1");
    assertThat(brief(onParquet("count(*) FROM orders", data.apply("999999999"))))
        .isEqualTo("sql FAILED 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          v > TIME '01:00'
          v::VARCHAR = '01:00:00.000000001'
          v + INTERVAL 1 HOUR > TIME '02:00'
          DATE '2020-01-01' + v > TIMESTAMP '2020-01-01 01:00'
          epoch_ns(v) % 10 = 1
          """)
  void aTimeOfDayInParquetIsExactOrAnError(String condition) throws SQLException {
    CheckResult result =
        onParquet(
            "count(*) FROM orders WHERE " + condition, "SELECT TIME_NS '01:00:00.000000001' AS v");

    assertThat(brief(result)).isIn("sql FAILED 1", "sql ERROR");
  }

  private CheckResult onParquet(String query, String rows) throws SQLException {
    return result(
        DataContract.builder("orders")
            .rule(Rule.sql("SELECT " + query).mustBe(0))
            .build()
            .check(Data.file(TestDatabases.parquet(folder.resolve("a.parquet"), rows))),
        "sql");
  }

  @Test
  void nanosecondsDoNotMakeALocalTimeAnInstant() throws IOException {
    RawParquet local = RawParquet.of(Physical.INT64).as(Logical.TIMESTAMP, Unit.NANOS, false);
    for (long nanos : List.of(0L, 1L)) {
      Path file = local.write(folder.resolve("a.parquet"), nanos, Long.MAX_VALUE);
      assertThat(
              brief(
                  run(
                      "timestamp",
                      "count(*) FROM orders WHERE v AT TIME ZONE 'Asia/Tokyo' < DATE '1970-01-01'",
                      Data.file(file))))
          .isEqualTo("v_sql FAILED 1");
    }
  }

  @Test
  void theErrorNamesTheColumnAndItsType() {
    Data data = Data.of(List.of(Map.of("v", "2020-01-01T00:00:00.000000001Z")));
    assertThat(run("timestamp", "max(epoch(v)) FROM orders", data).message())
        .isEqualTo(
            "Cannot evaluate the rule: the figure depends on the nanoseconds of the timestamp v, which DuckDB can compare but not compute with; to round them, cast the column to TIMESTAMPTZ or TIME in the query.");
  }

  @Test
  void aMistakeInTheQueryIsStillNamed() {
    Data data = Data.of(List.of(Map.of("v", Instant.EPOCH.plusNanos(1))));
    assertThat(run("timestamp", "max(year(v) + nothing) FROM orders", data).message())
        .contains("Referenced column \"nothing\" not found");
    assertThat(run("timestamp", "year(v), 1 FROM orders", data).message())
        .contains("one row with one column");
  }

  @Test
  void aColumnWithNanosecondsIsComparedWithOneWithout() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.csv"),
            """
            v,w
            2020-01-01T00:00:00.000000001Z,2020-01-01T00:00:00Z
            2020-01-01T00:00:00Z,2020-01-01T00:00:00Z
            ,2020-01-01T00:00:00Z
            """);
    assertThat(brief(run("timestamp", "count(*) FROM orders WHERE w < v", Data.file(file))))
        .isEqualTo("v_sql FAILED 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          count(*) FROM orders WHERE v > w                        | FAILED 2
          count(*) FROM orders WHERE v > TIME '12:00'             | FAILED 1
          count(*) FROM orders WHERE v > TIME '23:59:59.999999'   | ERROR
          """)
  void aTimeOfDayKeepsItsNanoseconds(String query, String expected) {
    Data data =
        Data.of(
            List.of(
                Map.of("v", LocalTime.of(1, 0, 0, 1), "w", LocalTime.of(1, 0)),
                Map.of("v", LocalTime.MAX, "w", LocalTime.of(23, 59, 59, 999_999_000))));
    assertThat(brief(run("time", query, data))).isEqualTo("v_sql " + expected);
  }

  private static CheckResult run(String type, String query, Data data) {
    return result(
        columns(
                "name: v, logicalType: %s, quality: [{type: sql, mustBe: 0, query: \"SELECT %s\"}]"
                    .formatted(type, query),
                "name: w, logicalType: " + type)
            .check(data),
        "v_sql");
  }
}
