package dev.penstock.quality.internal.csv;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.quality.FolderOutput;
import dev.penstock.quality.QualityReport;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dates and timestamps in CSV whose contract gives no format. */
class CsvDatesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026/03/15",
        "2026.3.15",
        "2026-3-15",
        "2026-Mar-15",
        "15.03.2026",
        "15. 3. 2026",
        "15 Mar 2026",
        "15-MAR-2026",
        "15th March 2026",
        "Mar 15, 2026",
        "March 15 2026",
        "15/03/2026",
        "3/15/2026",
        "15-03-2026",
        " 15 mar. 2026 "
      })
  void aSpellingOfOneDayIsThatDay(String cell) throws Exception {
    assertThat(faults(check(only("date", "2026-03-15"), cell))).isEmpty();
    assertThat(faults(check(only("date", "2026-03-16"), cell)))
        .containsExactly("v_minimum FAILED 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2026/03/15 6:05 | 2026-03-15T06:05:00Z
          2026-03-15 6:05:07.25 | 2026-03-15T06:05:07.25Z
          3/15/2026 12:05 AM | 2026-03-15T00:05:00Z
          2026-03-15 12:05 pm | 2026-03-15T12:05:00Z
          Mar 15, 2026, 6:05:00 PM | 2026-03-15T18:05:00Z
          15.03.2026 06:05 +02:00 | 2026-03-15T04:05:00Z
          """)
  void aSpellingOfOneTimeIsThatTime(String cell, String time) throws Exception {
    assertThat(faults(check(only("timestamp", time), cell))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026/02/30",
        "15 Mat 2026",
        "15/03/26",
        "15/03-2026",
        "03.15.2026",
        "15 Mar 2026 6:00"
      })
  void whatNamesNoOneDayIsNoDate(String cell) throws Exception {
    assertThat(faults(check("logicalType: date", cell))).containsExactly("v_type FAILED 1");
  }

  @Test
  void anotherRowShowsWhetherTheDayIsFirst() throws Exception {
    String april = "logicalType: date, logicalTypeOptions: {minimum: '2026-04-01'}";
    assertThat(faults(check(april, "03/04/2026", "15/04/2026"))).isEmpty();
    assertThat(faults(check(april, "03/04/2026", "04/15/2026")))
        .containsExactly("v_minimum FAILED 1");
  }

  @Test
  void anAmbiguousDateIsNotGuessedOrQuoted() throws Exception {
    QualityReport report = check("logicalType: date", "03/04/2026", "05/05/2026");
    assertThat(faults(report)).containsExactly("v_type FAILED 1");
    assertThat(result(report, "v_type").message())
        .contains("ambiguous", "a format such as dd/MM/yyyy or MM/dd/yyyy")
        .doesNotContain("2026");
    assertThat(faults(check("logicalType: date", "15/04/2026", "04/15/2026")))
        .containsExactly("v_type FAILED 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"yyyy-MM-dd", "ISO 8601", "dd.MM.yyyy"})
  void aStatedFormatIsTheOnlySpelling(String format) throws Exception {
    assertThat(
            faults(
                check(
                    "logicalType: date, logicalTypeOptions: {format: " + format + "}",
                    "2026/03/15")))
        .containsExactly("v_type FAILED 1");
  }

  private static String only(String type, String value) {
    return "logicalType: %s, logicalTypeOptions: {minimum: '%s', maximum: '%s'}"
        .formatted(type, value, value);
  }

  private QualityReport check(String property, String... cells) throws Exception {
    String rows = Stream.of(cells).map(cell -> "a;" + cell + "\n").collect(Collectors.joining());
    return new FolderOutput(folder).csv("k;v\n" + rows).check(columns("name: v, " + property));
  }
}
