package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.result;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionTest {
  private static final DataContract CONTRACT = columns("name: id");

  @TempDir Path folder;

  private FolderOutput output(String partition, String... values) throws IOException {
    String rows = Stream.of(values).map(value -> "1," + value + "\n").collect(joining());
    return new FolderOutput(folder).csv("id,At\n" + rows).inPartition(partition);
  }

  @Test
  void aDayRunsInThePipelinesZone() throws Exception {
    QualityReport report =
        output(
                "at=2026-07-03",
                "2026-07-03",
                "2026-07-04T03:59Z",
                "2026-07-03 00:30",
                "2026-07-04",
                "",
                "soon")
            .check(CONTRACT);
    assertThat(result(report, "partition").severity()).isEqualTo(Severity.ERROR);
    assertThat(result(report, "partition").message())
        .isEqualTo(
            "The column at is not a day or time of the partition at=2026-07-03 in 3 rows (rows 4, 5, 6).");
  }

  @Test
  void aMonthHoldsAllItsDays() throws Exception {
    QualityReport report =
        output("at=2026-07-01", "2026-07-01", "2026-07-31", "2026-08-01")
            .covering("2026-07-01T04:00:00Z", "2026-08-01T04:00:00Z")
            .check(CONTRACT);
    assertThat(faults(report)).containsExactly("partition FAILED 1");
  }

  @Test
  void anHourRunsInUtc() throws Exception {
    QualityReport report =
        output("at=2026-07-03T1630Z", "2026-07-03T1630Z", "2026-07-03 17:29", "2026-07-03T17:30Z")
            .check(CONTRACT);
    assertThat(result(report, "partition").message()).endsWith("1 row (row 3).");
  }

  @Test
  void theContractMaySpellTheKeyInAnotherCase() throws Exception {
    assertThat(faults(output("at=2026-07-03", "2026-07-04").check(columns("name: At"))))
        .containsExactly("partition FAILED 1");
  }

  @Test
  void dataWithoutTheColumnHasNoSuchCheck() throws Exception {
    assertThat(output("day=2026-07-03", "x").check(CONTRACT).checks())
        .extracting(CheckResult::id)
        .containsExactly("id_present");
  }
}
