package dev.penstock.quality;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LatencyTest {
  private static final Data ROWS =
      Data.of(
          List.of(
              Map.of(
                  "placed_at",
                  Instant.parse("2026-07-02T00:00:00Z"),
                  "day",
                  LocalDate.of(2026, 7, 3),
                  "id",
                  1)));

  @TempDir Path folder;

  private static DataContract promising(String levels) {
    return DataContract.parse(
        """
        schema:
          - name: orders
            physicalName: tbl
            properties:
              - {name: at, physicalName: placed_at, logicalType: timestamp}
              - {name: day, logicalType: date}
              - {name: id, logicalType: integer}
        """
            + levels);
  }

  private static QualityReport check(DataContract contract) {
    return contract.checker().asOf(ZonedDateTime.parse("2026-07-04T00:00Z")).check(ROWS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      property: latency, value: 2, unit: d, element: orders.at          | PASSED 172800
      property: latency, value: 47, unit: hours, element: tbl.placed_at | FAILED 172800
      property: LY, value: 1.5, unit: days, element: at                 | FAILED 172800
      property: latency, value: 2880, unit: min, element: at            | PASSED 172800
      property: latency, value: 1, unit: yr, element: 'day, orders.at'  | PASSED 172800
      property: latency, value: 47h, element: at                        | FAILED 172800
      property: latency, value: PT48H, element: at                      | PASSED 172800
      property: latency, value: 4, element: at                          | ERROR
      property: latency, value: 9999999999, unit: y, element: at        | ERROR
      """)
  void aLatencyIsCheckedAsFreshnessThatWarns(String entry, String expected) {
    CheckResult result =
        TestContracts.result(check(promising("slaProperties: [{" + entry + "}]")), "at_latency");
    assertThat(TestContracts.brief(result)).isEqualTo("at_latency " + expected);
    assertThat(result.severity()).isEqualTo(Severity.WARNING);
  }

  @Test
  void theDefaultElementServesAndOtherLevelsStayDescriptive() {
    DataContract contract =
        promising(
            """
        slaDefaultElement: orders.at
        slaProperties: [{property: latency, value: 1, unit: d}, {property: retention, value: 1, unit: s}]
        """);
    assertThat(TestContracts.faults(check(contract))).containsExactly("at_latency FAILED 172800");
    assertThat(contract.warnings()).isEmpty();
  }

  @Test
  void aLatencyThatCannotBeCheckedSaysSoAtLoad() {
    assertThat(
            promising(
                    """
        slaProperties:
          - {property: latency, value: 1, unit: d}
          - {property: latency, value: 1, unit: d, element: other.at}
          - {property: latency, value: 1, unit: d, element: id}
        """)
                .warnings())
        .map(warning -> warning.replaceFirst(".* line ", ""))
        .containsExactly(
            "9: the latency names no element, so it is not checked",
            "10: the latency is not checked, as its element 'other.at' is no property of the contract; write it as object.property",
            "11: a latency needs an element whose logicalType is date or timestamp, so the result will be ERROR");
  }

  @Test
  void aRunForAnEarlierIntervalCountsWhatWasLoadedSinceButNoPlaceholder() throws Exception {
    DataContract contract =
        promising("slaProperties: [{property: latency, value: 1h, element: at}]");
    FolderOutput output =
        new FolderOutput(folder).covering("2020-07-01T00:00:00Z", "2020-07-02T00:00:00Z");
    String rows = "id,day,placed_at\n1,,2020-07-01 12:00\n2,,%s 00:00\n";
    assertThat(TestContracts.faults(output.csv(rows.formatted("2021-01-01")).check(contract)))
        .isEmpty();
    assertThat(TestContracts.faults(output.csv(rows.formatted("9999-12-31")).check(contract)))
        .containsExactly("at_latency FAILED 43200");
  }
}
