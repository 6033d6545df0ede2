package dev.penstock.quality;

import static dev.penstock.quality.Output.columns;
import static dev.penstock.quality.Output.contract;
import static dev.penstock.quality.Output.faults;
import static dev.penstock.quality.Output.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.spi.Contract;
import dev.penstock.runtime.spi.OutputCheck;
import dev.penstock.runtime.spi.OutputCheck.Report;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContractLoadingTest {
  private final ContractCheck check = new ContractCheck();

  @TempDir Path folder;

  @Test
  void isFoundByTheServiceLoader() {
    assertThat(ServiceLoader.load(OutputCheck.class))
        .singleElement()
        .isInstanceOf(ContractCheck.class);
  }

  @Test
  void reportsAllMistakesAtOnce() {
    Contract contract =
        columns(
            "name: a, requird: true",
            "name: b, logicalType: numbr",
            "name: c, quality: [{metric: nullValue, mustBe: 0}]",
            "name: d, quality: [{metric: invalidValues, mustBe: 0, arguments: {patern: x}}]");
    assertThatThrownBy(() -> check.validate(contract))
        .isInstanceOfSatisfying(
            PipelineException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.INVALID))
        .hasMessage(
            """
            Cannot load orders.yaml, 4 problems:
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
          quality: [{metric: nullValues, mustBe: 0, unit: percnt}] | (closest: percent)
          quality: [{metric: nullValues, rule: rowCount, mustBe: 0}] | keep only one
          quality: [{type: text, metric: nullValues}] | needs 'type: library'
          """)
  void refusesWhatWouldBeIgnored(String property, String message) {
    assertThatThrownBy(() -> check.validate(columns("name: v, " + property)))
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          logicalType: string, logicalTypeOptions: {pattern: x} | v_pattern
          logicalType: date, logicalTypeOptions: {format: dd.MM.yyyy} | v_type
          logicalType: array, items: {logicalType: string} | v_items
          relationships: [{to: a.b}] | v_relationships
          quality: [{metric: duplicateValues, mustBe: 0}] | v_duplicate_values
          quality: [{rule: duplicateCount, mustBe: 0}] | v_duplicate_count
          quality: [{type: sql, query: select 1, mustBe: 1}] | v_sql
          quality: [{type: custom, engine: soda, implementation: x}] | v_custom
          quality: [{description: looks right}] | v_rule
          """)
  void anUnsupportedRuleWarnsAndNeverPasses(String property, String id) throws Exception {
    Contract contract = columns("name: v, " + property);
    assertThat(check.validate(contract))
        .isNotEmpty()
        .allMatch(warning -> warning.startsWith("orders.yaml line 6: this engine cannot evaluate"));
    assertThat(faults(new Output(folder).csv("v\n1\n").check(contract))).contains(id + " ERROR");
  }

  @Test
  void derivesDistinctIdsAndReadsSeverities() throws Exception {
    Contract contract =
        contract(
            """
            quality:
              - {type: text, description: Looks right.}
              - {metric: rowCount, mustBe: 0, severity: info, name: Is empty}
              - {metric: rowCount, mustBe: 0, severity: Warning}
              - {metric: rowCount, mustBe: 0, severity: low, id: mine}
            """);
    assertThat(check.validate(contract))
        .singleElement()
        .asString()
        .contains("line 9: severity 'low'");
    assertThat(new Output(folder).csv("").check(contract).results())
        .extracting(result -> result.id() + " " + result.severity())
        .containsExactly("row_count INFO", "row_count_2 WARNING", "mine ERROR");
  }

  @Test
  void ofSeveralObjectsTheAssetsIsChecked() throws Exception {
    String text = "schema: [{name: other}, {name: %s, properties: [{name: v}]}]";
    Output output = new Output(folder).csv("w\n");
    assertThat(faults(output.check(new Contract("c.yaml", text.formatted("orders")))))
        .containsExactly("v_present FAILED 1");
    assertThat(faults(output.check(new Contract("c.yaml", text.formatted("third")))))
        .containsExactly("schema ERROR");
  }

  @Test
  void theManualsContractGivesTheResultItShows() throws Exception {
    String page = Files.readString(Path.of("../docs/contracts.md")).replace("\r\n", "\n");
    int start = page.indexOf("```yaml") + "```yaml".length();
    Contract contract =
        new Contract("weather.yaml", page.substring(start, page.indexOf("```", start)));
    assertThat(check.validate(contract)).isEmpty();
    Report report =
        new Output(folder)
            .csv("origin,hour,wind_speed,temp\nEWR,1,9,39\nEWR,2,999,39\n")
            .check(contract);
    assertThat(faults(report)).containsExactly("wind_speed_maximum FAILED 1");
    assertThat(page).contains(result(report, "wind_speed_maximum").message());
  }
}
