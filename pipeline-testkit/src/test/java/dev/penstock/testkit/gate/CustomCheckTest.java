package dev.penstock.testkit.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.lineage.Lineage;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.testkit.fixture.TableFixture;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.table.TableTestBase;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks that another jar adds, here {@link ForbiddenWords}. */
class CustomCheckTest extends TableTestBase {
  private static final String NAME = "forbidden_words";
  private static final Map<String, ?> NO_TODO = Map.of("words", List.of("todo", "tbd"));

  CustomCheckTest() {
    super(SqliteFixture::new);
  }

  @Test
  void itsResultsReachTheGateTheStoreAndLineage() {
    RunResult passed = run(guarded(), 1, writes("done"));
    RunResult blocked = run(guarded(), 2, writes("todo\ntbd\n"));

    assertExit(passed, ExitCode.OK);
    assertThat(passed.run().quality()).isEqualTo(QualityStatus.PASSED);
    assertThat(visible(ASSET, 1)).contains("done");
    assertExit(blocked, ExitCode.BLOCKED);
    assertThat(visible(ASSET, 2)).isEmpty();
    assertThat(faults(blocked)).containsExactly("forbidden_words.rows FAILED: 2 rows hold one.");
    assertThat(Lineage.events(store, blocked.run().runId()))
        .last()
        .asString()
        .contains("\"blockedBy\":[\"forbidden_words.rows\"]", "2 rows hold one.");
  }

  @Test
  void severalRunBesideAContract() {
    Definition definition =
        yaml(
            """
            pipeline: orders
            outputs:
              - asset: gold.orders
                partition_key: day
                contract: orders.odcs.yaml
                checks:
                  - {name: forbidden_words, options: {words: todo, severity: WARNING}}
                  - {name: forbidden_words, id: drafts, options: {words: [draft], allowed: 1}}
            """);

    RunResult degraded = run(definition, 1, writes("id,note\n1,todo\n2,draft\n"));
    RunResult blocked = run(definition, 2, writes("id,note\n1,draft\n1,draft\n"));

    assertThat(degraded.run().quality()).isEqualTo(QualityStatus.DEGRADED);
    assertThat(visible(ASSET, 1)).isPresent();
    assertThat(faults(blocked))
        .map(fault -> fault.split(" ", 2)[0])
        .containsExactly("primary_key", "drafts.rows");
  }

  @Test
  void eachPartitionOfAStagedTableIsJudgedByItself() {
    Output table = warehouse.output(ASSET).partitionKey("day").lastPartitions(2);

    RunResult result =
        run(
            pipeline("orders").output(table.check(NAME, NO_TODO)),
            3,
            run -> TableFixture.insert(run, ASSET, List.of("2026-07-02,1,a", "2026-07-03,2,tbd")));

    assertExit(result, ExitCode.BLOCKED);
    assertThat(result.run().outputs())
        .map(Materialization::quality)
        .containsExactly(QualityStatus.PASSED, QualityStatus.FAILED);
    assertThat(rows()).isEmpty();
  }

  @Test
  void oneThatThrowsOrSaysNothingFailsTheAttemptEvenIfTheGateOnlyReports() {
    Definition reporting =
        yaml(
            """
            pipeline: orders
            policies: {gate: report}
            outputs:
              - {asset: gold.orders, partition_key: day, checks: [{name: forbidden_words, options: {words: x}}]}
            """);
    Job notText =
        run ->
            Files.write(run.output(ASSET).directory(day(1)).resolve("data.bin"), new byte[] {-1});

    RunResult threw = run(reporting, 1, notText);
    RunResult silent = run(reporting, 2, writes(""));

    assertExit(threw, ExitCode.FAILED);
    assertThat(threw.summary())
        .contains("BAD_DATA: Cannot check gold.orders with forbidden_words: a file is not in the");
    assertExit(silent, ExitCode.FAILED);
    assertThat(silent.summary()).contains("did not report on each part");
    assertThat(location(ASSET).resolve("current/" + day(1))).doesNotExist();
    assertThat(visible(ASSET, 2)).isEmpty();
  }

  @Test
  void theStoreBlocksAVersionThatAWorkerDidNotCheck() {
    ControlPlane older = answeringWith(((LoadedDefinition) orders().build()).spec());

    RunResult result =
        runtime(older).build().execute(request(guarded(), 1).build(), writes("todo"));

    assertExit(result, ExitCode.BLOCKED);
    assertThat(faults(result))
        .containsExactly("forbidden_words ERROR: No results were submitted for this version.");
  }

  @Test
  void outputThatAJobOnlyReportsCannotHaveOne() {
    RunResult result = run(guarded(), 1, run -> run.output(ASSET).report("warehouse.orders", 1));

    assertThat(result.summary())
        .contains("it has a check, which only staged output can be held to");
    assertThat(result.run().outputs()).isEmpty();
  }

  @Test
  void theDetailsOfConfidentialDataAreWithheld() {
    Output output = daily(ASSET).contract(contract()).check(NAME, NO_TODO);
    Definition.Builder secret =
        pipeline("orders").dataClassification(Classification.CONFIDENTIAL).output(output);

    RunResult result = run(secret, 1, writes("id,note\n1,todo\n"));

    assertThat(faults(result))
        .containsExactly(
            "forbidden_words.rows FAILED: Checked elsewhere; the details are withheld.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {name: forbiden}                                             | no provider is named 'forbiden' (installed: forbidden_words)
          {name: forbidden_words}                                      | 'words' lists no word
          {name: forbidden_words, options: {words: a, alowed: 1}}      | unknown option 'alowed'; it takes allowed, severity, words
          {name: forbidden_words, options: {words: a, allowed: few}}   | allowed 'few' is not valid
          {name: forbidden_words, options: {words: a, allowed: [1,2]}} | 'allowed' takes one value
          {name: forbidden_words, options: {words: {a: b}}}            | 'words' takes text here
          {name: forbidden_words, options: {words: '${env:WORD}'}}     | cannot be a reference
          {name: forbidden_words, words: a}                            | unknown key 'words'
          {name: a}, {name: a}                                         | two checks have the id 'a'
          {name: contract}                                             | a contract goes under the output's 'contract'
          """)
  void aMistakeIsRefusedBeforeARunIsOpened(String checks, String message) {
    String text =
        "pipeline: orders\noutputs: [{asset: gold.orders, checks: [%s]}]".formatted(checks);

    assertThatThrownBy(() -> run(yaml(text), 1, writes("a")))
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining(message);
    assertThat(store.runs().list(1)).isEmpty();
  }

  @Test
  void aDeploymentValidatesTheChecksThatAreInstalledWhereItIsMade() {
    deploy(pipeline("orders").output(daily(ASSET).check("in_the_jobs_jar")));

    assertThatThrownBy(() -> deploy(pipeline("orders").output(daily(ASSET).check(NAME))))
        .hasMessageContaining("'words' lists no word");
  }

  @Test
  void droppingOneFromAGateThatPolicyDemandsIsAWeakening() {
    Output gated = daily(ASSET).contract(contract());

    deploy(pipeline("orders").requiresQualityGate().output(gated.check(NAME, NO_TODO)));

    assertThatThrownBy(() -> deploy(pipeline("orders").requiresQualityGate().output(gated)))
        .hasMessageContaining("drops or changes a check of gold.orders");
  }

  private static Definition.Builder guarded() {
    return pipeline("orders").output(daily(ASSET).check(NAME, NO_TODO));
  }

  /** A store whose answer to a launch lacks the checks, which is how an older worker reads it. */
  private ControlPlane answeringWith(PipelineSpec spec) {
    return FaultyNetwork.to(
        store,
        (command, arguments, send) -> {
          Object reply = send.send();
          return reply instanceof AttemptStore.LaunchReply it
              ? new AttemptStore.LaunchReply(
                  it.claimed(),
                  it.run(),
                  spec,
                  it.layouts(),
                  it.placed(),
                  it.reported(),
                  it.ledgerId(),
                  it.state(),
                  it.obstacle())
              : reply;
        });
  }

  private static List<String> faults(RunResult result) {
    return result.run().outputs().stream()
        .flatMap(output -> output.checks().stream())
        .filter(check -> check.outcome() != CheckOutcome.PASSED)
        .map(check -> check.id() + " " + check.outcome() + ": " + check.message())
        .toList();
  }
}
