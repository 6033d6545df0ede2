package dev.penstock.runtime.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DefinitionKeysTest {
  private DefinitionFolder folder;

  @BeforeEach
  void makeFolder(@TempDir Path path) {
    folder = new DefinitionFolder(path);
  }

  @Test
  void needsOnlyANameAndAnOwner() {
    PipelineSpec spec =
        folder.load(DefinitionFolder.HEAD + "inputs: [{asset: a}]\noutputs: [{asset: b}]");

    assertThat(spec.version()).isEmpty();
    assertThat(spec.timeline()).isEqualTo(new PartitionTimeline(Grain.DAY, ZoneOffset.UTC));
    assertThat(spec.policies())
        .isEqualTo(
            new PipelineSpec.PolicySpec(
                Optional.empty(),
                false,
                false,
                false,
                Optional.empty(),
                Optional.empty(),
                Optional.empty()));
    assertThat(spec.limits())
        .isEqualTo(
            new PipelineSpec.RunLimits(
                Optional.empty(), Duration.ofMinutes(2), 3, Optional.empty()));
    assertThat(spec.inputs())
        .containsExactly(
            new InputSpec(
                "a",
                false,
                0,
                OnMissing.WAIT,
                Optional.empty(),
                Optional.empty(),
                Optional.empty()));
    assertThat(spec.outputs())
        .containsExactly(
            new OutputSpec(
                "b",
                "directory",
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                0,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of(),
                List.of(),
                new OutputSpec.RetentionSpec(3, Duration.ofDays(30)),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty()));
  }

  @Test
  void readsEveryKeyOfAJavaJob() {
    PipelineSpec spec =
        folder.load(
            """
        pipeline: orders
        owner: Sales team
        version: 9.10
        runtime: java-batch
        entrypoint: com.acme.Job
        classpath: [job.jar, lib/*]
        inputs:
          - {asset: a, mode: read_snapshot}
          - {asset: b, mode: read_partition, partitions: {last: 7, missing: skip}}
          - {asset: c, external: true, table: crm.customer}
          - {asset: d, external: yes, location: landing/../in}
          - {asset: e, external: true, location: 's3://bucket/in'}
        outputs:
          - asset: gold.orders
            mode: replace_partition
            partition_key: day
            partitions: {last: 3}
            sink: directory
            location: ${env:LAKE}/orders
            format: CSV
            encoding: cp1252
            null_values: [NA, 'null', '']
            contract: c.yaml
            retain: {versions: 5, for: 7d}
        schedule: {type: external, timezone: asia/singapore, grain: hour}
        policies: {data_classification: restricted, requires_quality_gate: true, gate: block}
        runtime_config: {memory: 4Gi, max_parallelism: 8, timeout: PT2H, lease: 90s, max_attempts: 5}
        """);

    assertThat(spec.owner()).isEqualTo("Sales team");
    assertThat(spec.version()).contains("9.10");
    assertThat(spec.program())
        .isEqualTo(
            new PipelineSpec.ProgramSpec(
                List.of(),
                false,
                Optional.of("com.acme.Job"),
                List.of("job.jar", "lib/*"),
                Optional.of(4L << 30),
                Optional.of(8)));
    assertThat(spec.inputs())
        .containsExactly(
            new InputSpec(
                "a", true, 0, OnMissing.WAIT, Optional.empty(), Optional.empty(), Optional.empty()),
            new InputSpec(
                "b",
                false,
                7,
                OnMissing.SKIP,
                Optional.empty(),
                Optional.empty(),
                Optional.empty()),
            external("c", "crm.customer"),
            external("d", folder.path().resolve("in").toString()),
            external("e", "s3://bucket/in"));
    assertThat(spec.outputs())
        .containsExactly(
            new OutputSpec(
                "gold.orders",
                "directory",
                Optional.of("${env:LAKE}/orders"),
                Optional.empty(),
                Optional.of("day"),
                3,
                Optional.of(new ContractText("c.yaml", "id: c\n")),
                Optional.of("csv"),
                Optional.of("windows-1252"),
                List.of("NA", "null", ""),
                List.of(),
                new OutputSpec.RetentionSpec(5, Duration.ofDays(7)),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty()));
    assertThat(spec.timeline())
        .isEqualTo(new PartitionTimeline(Grain.HOUR, ZoneId.of("Asia/Singapore")));
    assertThat(spec.policies())
        .isEqualTo(
            new PipelineSpec.PolicySpec(
                Optional.of(Classification.RESTRICTED),
                true,
                false,
                false,
                Optional.empty(),
                Optional.empty(),
                Optional.empty()));
    assertThat(spec.limits())
        .isEqualTo(
            new PipelineSpec.RunLimits(
                Optional.of(Duration.ofHours(2)), Duration.ofSeconds(90), 5, Optional.empty()));
  }

  @Test
  void aContractMayBeWrittenInPlaceAndLeaveRulesToOtherEngines() {
    OutputSpec output =
        folder
            .load(
                DefinitionFolder.HEAD
                    + "outputs: [{asset: a, contract: {text: 'id: c'}, checked_elsewhere: [soda]}]")
            .outputs()
            .get(0);

    assertThat(output.contract()).contains(new ContractText("the contract of a", "id: c"));
    assertThat(output.checkedElsewhere()).containsExactly("soda");
    assertThatThrownBy(
            () ->
                folder.load(
                    DefinitionFolder.HEAD + "outputs: [{asset: a, checked_elsewhere: [soda]}]"))
        .hasMessageContaining("needs a 'contract'");
  }

  @Test
  void aCommandImpliesItsRuntime() {
    assertThat(
            folder.load(DefinitionFolder.HEAD + "command: [sh, job.sh, 007]").program().command())
        .containsExactly("sh", "job.sh", "007");
  }

  @ParameterizedTest
  @ValueSource(strings = {"output_schema: c.yaml", "quality_contract: c.yaml"})
  void contractsNamesTheContractOfTheOnlyOutput(String entry) {
    PipelineSpec spec =
        folder.load(
            DefinitionFolder.HEAD + "outputs: [{asset: a, mode: replace}]\ncontracts:\n  " + entry);

    assertThat(spec.outputs().get(0).contract()).contains(new ContractText("c.yaml", "id: c\n"));
    assertThat(spec.policy().qualityGate()).isTrue();
  }

  @Test
  void theBuilderGivesWhatYamlGives() {
    Path lake = folder.path().resolve("lake");
    Definition built =
        Definition.builder("orders", "sales")
            .version("1.0")
            .input(Input.of("a").snapshot())
            .input(Input.of("b").lastPartitions(7).onMissing(OnMissing.FAIL))
            .input(Input.of("c").externalTable("crm.customer"))
            .input(Input.of("d").externalLocation("s3://bucket/in"))
            .output(
                Output.of("e")
                    .partitionKey("day")
                    .lastPartitions(2)
                    .location(lake)
                    .contract(folder.path().resolve("c.yaml"))
                    .format("csv")
                    .encoding("latin1")
                    .nullValues("NA")
                    .retain(2, Duration.ofDays(1)))
            .timezone(ZoneId.of("Europe/Zurich"))
            .grain(Grain.WEEK)
            .dataClassification(Classification.PUBLIC)
            .requiresQualityGate()
            .timeout(Duration.ofHours(1))
            .lease(Duration.ofSeconds(30))
            .maxAttempts(2)
            .build();

    String yaml =
        """
        version: 1.0
        inputs:
          - {asset: a, mode: read_snapshot}
          - {asset: b, partitions: {last: 7, missing: fail}}
          - {asset: c, external: true, table: crm.customer}
          - {asset: d, external: true, location: 's3://bucket/in'}
        outputs:
          - {asset: e, partition_key: day, partitions: {last: 2}, location: '%s', contract: c.yaml,
             format: csv, encoding: ISO-8859-1, null_values: [NA], retain: {versions: 2, for: P1D}}
        schedule: {timezone: Europe/Zurich, grain: week}
        policies: {data_classification: public, requires_quality_gate: true}
        runtime_config: {timeout: 1h, lease: 30s, max_attempts: 2}
        """
            .formatted(lake);
    assertThat(DefinitionFolder.spec(built)).isEqualTo(folder.load(DefinitionFolder.HEAD + yaml));
    assertThat(
            DefinitionFolder.spec(Definition.builder("orders", "sales").reportOnlyGate().build()))
        .isEqualTo(folder.load(DefinitionFolder.HEAD + "policies: {gate: report}"));
  }

  @Test
  void theBuilderReportsEveryMistake() {
    Definition.Builder builder =
        Definition.builder("orders", " ").output(Output.of("a").lastPartitions(2)).maxAttempts(0);

    assertThatThrownBy(builder::build)
        .hasMessage(
            """
        Cannot load the definition of orders, 3 problems:
          'owner' is required
          'partitions' needs a 'partition_key'
          max_attempts '0' is not a whole number from 1 to 100\
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"definitions/orders.yaml", "/definitions/orders.yaml"})
  void aResourceFindsItsContractBesideIt(String name) {
    Definition built =
        Definition.builder("orders", "sales")
            .output(
                Output.of("gold.orders")
                    .partitionKey("day")
                    .contractResource("definitions/contracts/orders.odcs.yaml"))
            .timezone(ZoneId.of("Asia/Singapore"))
            .build();

    assertThat(Definition.loadResource(name)).isEqualTo(built);
    assertThat(DefinitionFolder.spec(built).outputs().get(0).contract())
        .contains(new ContractText("orders.odcs.yaml", "id: orders\n"));
  }

  @Test
  void saysWhatIsNotThere() {
    assertThatThrownBy(() -> Definition.loadResource("jobs/x.yaml"))
        .hasMessage("Cannot load classpath:jobs/x.yaml: jobs/x.yaml is not on the classpath.");
    assertThatThrownBy(() -> Definition.load(folder.path().resolve("x.yaml")))
        .hasMessageEndingWith("x.yaml does not exist.");
    assertThatThrownBy(() -> Definition.load(folder.path()))
        .hasMessageEndingWith("is a folder, not a file.");
  }

  @Test
  void theManualsExampleLoads() throws IOException {
    String page = Files.readString(Path.of("../docs/reference/definitions.md"));
    int start = page.indexOf("```yaml") + "```yaml".length();
    Files.writeString(folder.path().resolve("snapshot.odcs.yaml"), "id: snapshot");

    assertThat(folder.load(page.substring(start, page.indexOf("```", start))).pipelineId())
        .isEqualTo("case-daily-snapshot");
  }

  private static InputSpec external(String asset, String place) {
    return new InputSpec(
        asset, false, 0, OnMissing.WAIT, Optional.of(place), Optional.empty(), Optional.empty());
  }
}
