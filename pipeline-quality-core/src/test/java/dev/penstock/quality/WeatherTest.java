package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.contract;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.result;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.runtime.Severity;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Days of real hourly weather, each with its own fault. */
class WeatherTest {
  private static final DataContract CONTRACT =
      contract(
          """
          properties:
            - {name: origin, logicalType: string, primaryKey: true}
            - {name: hour, logicalType: integer, primaryKey: true}
            - {name: wind_speed, logicalType: number, logicalTypeOptions: {maximum: 200}}
            - name: temp
              logicalType: number
              quality: [{metric: nullValues, mustBe: 0, severity: warning}]
          quality: [{metric: rowCount, mustBeGreaterOrEqualTo: 1}]
          """);

  @TempDir Path folder;

  @Test
  void anOrdinaryDayPasses() throws Exception {
    QualityReport report = check(1, 2);
    assertThat(faults(report)).isEmpty();
    assertThat(report.recordCount().orElseThrow()).isEqualTo(72);
  }

  @ParameterizedTest
  @CsvSource({
    "2, 12, wind_speed_maximum, 1, ERROR",
    "11, 3, primary_key, 3, ERROR",
    "12, 31, row_count, 0, ERROR",
    "8, 22, temp_null_values, 1, WARNING"
  })
  void aFaultyDayFailsOneRule(int month, int day, String id, int observed, Severity severity)
      throws Exception {
    QualityReport report = check(month, day);
    assertThat(faults(report)).containsExactly(id + " FAILED " + observed);
    assertThat(result(report, id).severity()).isEqualTo(severity);
  }

  private QualityReport check(int month, int day) throws Exception {
    String shared = System.getProperty("penstock.shared", "");
    Path file = Path.of(shared, "data", "weather.csv");
    assumeTrue(!shared.isEmpty(), "penstock.shared does not name a folder with data/weather.csv");
    List<String> lines = Files.readAllLines(file);
    String rows =
        lines.stream()
            .filter(line -> line.startsWith(",2013," + month + "," + day + ",", 3))
            .collect(joining("\n"));
    return new FolderOutput(folder).csv(lines.get(0) + "\n" + rows).check(CONTRACT);
  }
}
