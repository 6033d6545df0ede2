package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.faults;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.penstock.quality.internal.draft.ContractInference;
import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.files.TextFiles;
import dev.penstock.quality.internal.sql.FileData;
import dev.penstock.runtime.Severity;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Contracts that others wrote load here, and those that are written here are the standard's. */
class StandardTest {
  private static final DataContract BUILT =
      DataContract.builder("orders")
          .version("2.0")
          .property(
              Property.integer("id").primaryKey().minimum(1).format("i64").option("multipleOf", 1))
          .property(
              Property.string("no")
                  .physicalName("it's: #1\n\u0085")
                  .required()
                  .unique()
                  .minLength(1)
                  .maxLength(9)
                  .pattern("^\\d+$")
                  .classification("restricted")
                  .rule(Rule.valuesOtherThan("1", "true", 2, null).mustBe(0))
                  .rule(Rule.valuesNotMatching("1").mustNotBe(1))
                  .rule(Rule.missingValues("N/A").percent().mustBeLessThan(0.5)))
          .property(
              Property.number("amount")
                  .exclusiveMinimum(new BigDecimal("1e-7"))
                  .exclusiveMaximum(1e21)
                  .rule(Rule.sum().mustBeGreaterThan(0))
                  .rule(Rule.mean().mustBeBetween(0, 9))
                  .rule(Rule.min().mustBeGreaterOrEqualTo(0))
                  .rule(Rule.max().mustBeLessOrEqualTo(1))
                  .rule(Rule.controlTotal("paid")))
          .property(
              Property.timestamp("at")
                  .maximum(Instant.EPOCH)
                  .rule(Rule.freshness(Duration.ofHours(2)).severity(Severity.WARNING)))
          .property(Property.date("day").minimum(LocalDate.EPOCH).references("days.day"))
          .property(
              Property.array(
                  "lines",
                  Property.object(
                      "line",
                      Property.bool("gift").rule(Rule.nullValues().mustBe(0)),
                      Property.time("due"))))
          .references(List.of("id", "day"), "days", List.of("id", "day"))
          .rule(Rule.rowCount().mustNotBeBetween(5, 9).id("size"))
          .rule(Rule.duplicateValues("id", "day").mustBe(0))
          .rule(Rule.rowCountChange(7).mustBeLessThan(20))
          .rule(Rule.reconciliation())
          .rule(Rule.sql("SELECT count(*) FROM {object}").mustBe(1))
          .object("days")
          .property(Property.date("day"))
          .build();

  @TempDir Path folder;

  private static Path standard(String name) {
    String shared = System.getProperty("penstock.shared", "");
    assumeTrue(!shared.isEmpty(), "penstock.shared does not name a folder with specs/odcs");
    return Path.of(shared, "specs", "odcs", name);
  }

  private static List<?> violations(String yaml) throws IOException {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2019_09)
        .getSchema(Files.readString(standard("odcs-json-schema-v3.1.0.json")))
        .validate(yaml, InputFormat.YAML);
  }

  @Test
  void everyExampleOfTheStandardLoadsWithRulesThatHaveAMeaning() throws IOException {
    try (Stream<Path> files = Files.list(standard("examples"))) {
      assertThat(files.map(DataContract::load))
          .isNotEmpty()
          .allSatisfy(
              contract ->
                  assertThat(contract.warnings()).noneMatch(warning -> warning.contains("ERROR")));
    }
  }

  @Test
  void whatWeWriteIsValid() throws Exception {
    assertThat(violations(BUILT.toYaml().replace("primaryKey", "primary"))).isNotEmpty();
    assertThat(violations(BUILT.toYaml())).isEmpty();
    Path file =
        Files.writeString(
            folder.resolve("a.jsonl"),
            "{\"id\": 1, \"a\": [{\"on\": \"31.12.2024\"}], \"b\": null}");
    assertThat(
            violations(
                ContractInference.draft(
                    "a",
                    new FileData(
                        DataFile.at(file, Optional.empty()),
                        TextFiles.of(List.of(), Optional.empty())),
                    rows -> {})))
        .isEmpty();
    try (Stream<Path> files = Files.walk(Path.of("../examples"), 2)) {
      assertThat(files.filter(path -> path.toString().endsWith(".odcs.yaml")))
          .isNotEmpty()
          .allSatisfy(path -> assertThat(violations(Files.readString(path))).isEmpty());
    }
  }

  @Test
  void aBuiltContractMeansWhatItsYamlDoes() {
    Map<String, Object> row =
        Map.of(
            "id",
            0,
            "it's: #1\n\u0085",
            "true",
            "amount",
            1e-7,
            "at",
            Instant.EPOCH,
            "day",
            LocalDate.EPOCH,
            "lines",
            List.of(Map.of()));
    Function<DataContract, QualityReport> check =
        contract ->
            contract
                .checker()
                .object("orders")
                .asOf(Instant.EPOCH.atZone(ZoneOffset.UTC))
                .check(Data.of(List.of(row)));
    assertThat(faults(check.apply(BUILT)))
        .contains(
            "id_minimum FAILED 1",
            "no_pattern FAILED 1",
            "amount_exclusive_minimum FAILED 1",
            "lines[].gift_null_values FAILED 1");
    assertThat(check.apply(DataContract.parse(BUILT.toYaml())).checks())
        .map(TestContracts::brief)
        .isEqualTo(check.apply(BUILT).checks().stream().map(TestContracts::brief).toList());
  }

  @Test
  void theBuildersMistakesAreReportedTogether() {
    assertThatThrownBy(
            DataContract.builder("a")
                    .property(Property.string("v").minimum(1))
                    .rule(Rule.rowCount())
                ::build)
        .hasMessageContainingAll("2 problems", "unknown key 'minimum'", "needs an operator");
  }
}
