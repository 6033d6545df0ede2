package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.contract;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.quality.internal.ContractProvider;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.spi.quality.CheckProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContractLoadingTest {

  @TempDir Path folder;

  @Test
  void isFoundByTheServiceLoader() {
    assertThat(ServiceLoader.load(CheckProvider.class))
        .singleElement()
        .isInstanceOf(ContractProvider.class);
  }

  @Test
  void reportsAllMistakesAtOnce() {
    assertThatThrownBy(
            () ->
                columns(
                    "name: a, requird: true",
                    "name: b, logicalType: numbr",
                    "name: c, quality: [{metric: nullValue, mustBe: 0}]",
                    "name: d, quality: [{metric: invalidValues, mustBe: 0, arguments: {validValues: [a], patern: x}}]"))
        .isInstanceOfSatisfying(
            PipelineException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.INVALID))
        .hasMessage(
            """
            Cannot load the contract, 4 problems:
              line 6: unknown key 'requird' (closest: required)
              line 7: logicalType 'numbr' is not an ODCS type (closest: number)
              line 8: metric 'nullValue' is not an ODCS metric (closest: nullValues)
              line 9: unknown key 'patern' (closest: pattern)""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          logicalTypeOptions: {maximum: 1} | needs a 'logicalType'
          logicalType: string, logicalTypeOptions: {maximum: 1} | unknown key 'maximum'
          logicalType: number, logicalTypeOptions: {maximum: } | line 6: 'maximum' has no value
          logicalType: date, logicalTypeOptions: {maximum: 01/02/2024} | is not a date
          quality: [{metric: nullValues}] | needs an operator
          quality: [{metric: nullValues, mustBe: 0, mustNotBe: 1}] | takes one operator
          quality: [{metric: nullValues, mustBeBetween: [2, 1]}] | the smaller first
          quality: [{metric: nullValues, mustBe: 0, unit: percnt}] | write percent or rows
          quality: [{metric: nullValues, mustBe: 0, unit: ratio}] | write percent or rows
          quality: [{metric: nullValues, rule: rowCount, mustBe: 0}] | keep only one
          quality: [{type: text, metric: nullValues}] | needs 'type: library'
          logicalType: string, logicalTypeOptions: {pattern: '('} | is not an ECMA-262 pattern at character 1: a group is not closed
          logicalType: date, logicalTypeOptions: {format: mm/dd} | is not a DateTimeFormatter pattern for a whole date
          logicalType: string, items: {logicalType: string} | needs 'logicalType: array'
          quality: [{metric: invalidValues, mustBe: 0}] | needs 'arguments'
          quality: [{type: custom, engine: penstock, implementation: {metric: sum, mustBe: 0}}] | integer or number
          quality: [{type: custom, engine: penstock, implementation: {metric: summ}}] | (closest: sum)
          enum: [] | has no value
          relationships: [{to: nowhere}] | must name properties as object.property
          """)
  void refusesWhatWouldBeIgnored(String property, String message) {
    assertThatThrownBy(() -> columns("name: v, " + property)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          quality: [{rule: looksRight, mustBe: 0}] | v_looks_right
          quality: [{type: sql, query: select 1; select 2, mustBe: 1}] | v_sql
          quality: [{description: looks right}] | v_rule
          """)
  void anUnsupportedRuleWarnsAndNeverPasses(String property, String id) throws Exception {
    DataContract contract = columns("name: v, " + property);
    assertThat(contract.warnings())
        .isNotEmpty()
        .allMatch(warning -> warning.matches("the contract line 6: .* will be ERROR"));
    assertThat(faults(new FolderOutput(folder).csv("v\n1\n").check(contract)))
        .contains(id + " ERROR");
  }

  @Test
  void derivesDistinctIdsAndReadsSeverities() throws Exception {
    DataContract contract =
        contract(
            """
            quality:
              - {type: text, description: Looks right.}
              - {metric: rowCount, mustBe: 0, severity: info, name: Is empty}
              - {metric: rowCount, mustBe: 0, severity: Warning}
              - {metric: rowCount, mustBe: 0, severity: low, id: mine}
            """);
    assertThat(contract.warnings()).singleElement().asString().contains("line 9: severity 'low'");
    assertThat(new FolderOutput(folder).csv("").check(contract).checks())
        .extracting(result -> result.id() + " " + result.severity())
        .containsExactly("row_count INFO", "row_count_2 WARNING", "mine ERROR");
  }

  @Test
  void ofSeveralObjectsTheAssetsIsChecked() throws Exception {
    String text = "schema: [{name: other}, {name: %s, properties: [{name: v}]}]";
    FolderOutput output = new FolderOutput(folder).csv("w\n");
    assertThat(faults(output.check(DataContract.parse(text.formatted("orders")))))
        .containsExactly("v_present FAILED 1");
    assertThatThrownBy(() -> output.check(DataContract.parse(text.formatted("third"))))
        .hasMessageContaining("has the schema objects other, third");
  }

  @Test
  void aContractPastALimitIsRefused() throws Exception {
    StringBuilder aliases = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
      aliases.append("a%1$s: &a%1$s [*a%2$s, *a%2$s]\n".formatted(i, i - 1));
    }
    Path large = Files.writeString(folder.resolve("large.yaml"), "#\n".repeat(3 << 20));

    assertThatThrownBy(() -> DataContract.parse(aliases.toString())).hasMessageContaining("500000");
    assertThatThrownBy(() -> DataContract.parse("a: " + "[".repeat(1_000)))
        .hasMessageContaining("50 levels");
    assertThatThrownBy(() -> DataContract.load(large)).hasMessageContaining("4 MiB");
  }

  @Test
  void theManualsContractGivesTheResultItShows() throws Exception {
    String page = Files.readString(Path.of("../docs/reference/contracts.md")).replace("\r\n", "\n");
    int start = page.indexOf("```yaml") + "```yaml".length();
    DataContract contract = DataContract.parse(page.substring(start, page.indexOf("```", start)));
    assertThat(contract.warnings()).isEmpty();
    QualityReport report =
        new FolderOutput(folder)
            .csv("origin,hour,wind_speed,temp\nEWR,1,9,39\nEWR,2,999,39\n")
            .check(contract);
    assertThat(faults(report)).containsExactly("wind_speed_maximum FAILED 1");
    assertThat(page).contains(result(report, "wind_speed_maximum").message());
  }
}
