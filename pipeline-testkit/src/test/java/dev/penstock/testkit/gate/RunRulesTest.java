package dev.penstock.testkit.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.quality.DataContract;
import dev.penstock.quality.Property;
import dev.penstock.quality.RowScreen;
import dev.penstock.quality.Rule;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.testkit.fixture.TableFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.table.TableTestBase;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The rules that need a run around them: its history, counts, other data and other tools. */
class RunRulesTest extends TableTestBase {
  private record Order(int id, Integer amount) {}

  RunRulesTest() {
    super(SqliteFixture::new);
  }

  @Test
  void aResultFromElsewhereIsGatedLikeOursAndHidesNone() {
    Definition.Builder checked = pipeline("orders").output(daily(ASSET).contract(contract()));

    RunResult blocked = run(orders(), 1, emits("mine", CheckOutcome.ERROR, Severity.ERROR, "x"));
    RunResult degraded =
        run(orders(), 2, emits("mine", CheckOutcome.FAILED, Severity.WARNING, "x"));
    RunResult masked =
        run(
            checked,
            3,
            emits("primary_key", CheckOutcome.PASSED, Severity.ERROR, "id,note\n1,a\n1,b\n"));

    assertExit(blocked, ExitCode.BLOCKED);
    assertThat(visible(ASSET, 1)).isEmpty();
    assertThat(degraded.run().quality()).isEqualTo(QualityStatus.DEGRADED);
    assertThat(visible(ASSET, 2)).contains("x");
    assertThat(faults(masked)).containsExactly("primary_key FAILED 1");
  }

  @Test
  void aResultOnReportedOutputIsRecordedAndBlocksNothing() {
    Job job =
        run -> {
          run.output(ASSET).report("warehouse.orders", 1);
          run.output(ASSET)
              .emit(CheckResult.of("late", CheckOutcome.FAILED, Severity.ERROR, null, "Late."));
        };

    RunResult result = run(orders(), 1, job);

    assertExit(result, ExitCode.OK);
    assertThat(faults(result)).containsExactly("late FAILED");
  }

  @Test
  void aResultForOnePartitionStaysWithIt() {
    Job job =
        run -> {
          writes("x").run(run);
          run.output(ASSET)
              .emit(
                  day(2),
                  CheckResult.of("late", CheckOutcome.FAILED, Severity.WARNING, null, "Late."));
        };

    RunResult result = run(pipeline("orders").output(daily(ASSET).lastPartitions(2)), 3, job);

    assertThat(result.run().outputs())
        .extracting(Materialization::quality)
        .containsExactly(QualityStatus.DEGRADED, QualityStatus.UNCHECKED);
  }

  @Test
  void theRowCountIsComparedWithThePartitionsBefore() {
    Definition.Builder steady =
        checked(daily(ASSET), orderRules().rule(Rule.rowCountChange(2).mustBeLessThan(50)));

    assertExit(run(steady, 1, writes(ids(10))), ExitCode.OK);
    assertExit(run(steady, 2, writes(ids(14))), ExitCode.OK);
    assertThat(faults(run(steady, 3, writes(ids(6)))))
        .containsExactly("row_count_change FAILED 50");
    assertExit(run(steady, 3, writes(ids(7))), ExitCode.OK);
  }

  @Test
  void aBlockedVersionIsNoBaselineForAWholeAsset() {
    Definition.Builder steady =
        checked(Output.of(ASSET), orderRules().rule(Rule.rowCountChange(1).mustBeLessThan(50)));

    assertExit(run(steady, 1, writes(ids(10))), ExitCode.OK);
    assertExit(run(steady, 2, writes(ids(1))), ExitCode.BLOCKED);
    assertThat(faults(run(steady, 3, writes(ids(1)))))
        .containsExactly("row_count_change FAILED 90");
  }

  @Test
  void everyRecordThatWasReadIsAccountedFor() {
    Definition.Builder counted =
        checked(daily(ASSET), orderRules().rule(Rule.reconciliation())).maxRejected(1);
    IntFunction<Job> reading =
        count ->
            run -> {
              run.records().read(count);
              run.records().filtered(2);
              run.records().reject("line 1", "no id", ",");
              writes(ids(4)).run(run);
            };

    assertExit(run(counted, 1, reading.apply(7)), ExitCode.OK);
    assertThat(faults(run(counted, 2, reading.apply(9))))
        .containsExactly("reconciliation FAILED 2");
    assertThat(run(counted, 3, writes(ids(4))).summary())
        .contains("ERROR reconciliation", "records().read(");
  }

  @Test
  void aControlTotalSpansPartitionsAndComesFromAParameterOrTheJob() {
    Definition.Builder totalled =
        checked(
            daily(ASSET).lastPartitions(2),
            DataContract.builder("orders")
                .property(Property.number("id").rule(Rule.controlTotal("ids"))));
    Job stating =
        run -> {
          writes(ids(3)).run(run);
          run.output(ASSET).controlTotal("ids", new BigDecimal("11.5"));
        };

    assertExit(
        runtime.execute(request(totalled, 2).parameter("ids", "12").build(), writes(ids(3))),
        ExitCode.OK);
    assertThat(faults(run(totalled, 3, stating))).containsOnly("id_control_total FAILED 0.5");
    assertThat(faults(run(totalled, 4, writes(ids(3))))).containsOnly("id_control_total ERROR");
  }

  @Test
  void freshnessIsMeasuredAgainstTheEndOfThePartition() {
    Definition.Builder fresh =
        checked(
            daily(ASSET),
            DataContract.builder("orders")
                .property(Property.timestamp("at").rule(Rule.freshness(Duration.ofHours(1)))));

    assertExit(run(fresh, 1, writes("at\n2026-07-01T23:00Z\n")), ExitCode.OK);
    assertThat(faults(run(fresh, 2, writes("at\n2026-07-02T22:00Z\n"))))
        .containsExactly("at_freshness FAILED 7200");
  }

  @Test
  void aRelationshipReadsThePinnedInputOrTheRunsOtherOutput() {
    DataContract.Builder known =
        DataContract.builder("orders").property(Property.integer("id").references("shops.id"));
    run(pipeline("shops").output(Output.of("silver.shops")), 1, writes(ids(2)));

    RunResult withInput =
        run(
            checked(daily(ASSET), known).input(Input.of("silver.shops").snapshot()),
            1,
            writes(ids(3)));
    RunResult withOutput =
        run(checked(daily(ASSET), known).output(daily("gold.shops")), 2, writes(ids(3)));
    RunResult withNeither = run(checked(daily(ASSET), known), 3, writes(ids(3)));

    assertThat(faults(withInput)).containsExactly("id_relationship FAILED 1");
    assertExit(withOutput, ExitCode.OK);
    assertThat(faults(withNeither)).containsExactly("id_relationship ERROR");
  }

  @Test
  void aScreenTurnsRowsThatWouldBlockIntoDeadLetters() {
    DataContract.Builder rules =
        orderRules().property(Property.integer("amount").required().minimum(0));
    Job screening =
        run -> {
          RowScreen screen = rules.build().checker().screen(run);
          StringBuilder csv = new StringBuilder("id,amount\n");
          for (Order order : List.of(new Order(1, 5), new Order(2, -1), new Order(3, null))) {
            if (screen.admit("order " + order.id(), order)) {
              csv.append(order.id()).append(',').append(order.amount()).append('\n');
            }
          }
          writes(csv.toString()).run(run);
        };

    RunResult result = run(checked(daily(ASSET), rules).maxRejected(2), 1, screening);

    assertThat(visible(ASSET, 1)).contains("id,amount\n1,5\n");
    assertThat(Path.of(result.run().deadLetterFile().orElseThrow()))
        .content(UTF_8)
        .hasLineCount(2)
        .containsSubsequence("order 2", "amount_minimum", "-1", "order 3", "amount_required");
  }

  @Test
  void aStagedTableIsGatedInPlaceOnePartitionAtATime() {
    Definition.Builder gated =
        checked(
            warehouse.output(ASSET).partitionKey("day").lastPartitions(2),
            orderRules()
                .rule(
                    Rule.sql(
                            "SELECT count(*) FROM ${object} WHERE note ~ 'bad' AND pg_backend_pid() > 0")
                        .mustBe(0)));
    Function<String, Job> staging =
        row ->
            run ->
                TableFixture.insert(run, ASSET, List.of("2026-07-02,1,a", "2026-07-03,1,b", row));

    assertThat(faults(run(gated, 3, staging.apply("2026-07-03,1,bad"))))
        .containsExactly("primary_key FAILED 1", "sql FAILED 1");
    assertThat(rows()).isEmpty();
    assertExit(run(gated, 3, staging.apply("2026-07-03,2,c")), ExitCode.OK);
    assertThat(rows()).containsExactly("1,a", "1,b", "2,c");
  }

  @Test
  void anotherEnginesRuleBlocksUnlessItIsCheckedElsewhere() {
    Output output =
        daily(ASSET)
            .contractText(
                "schema: [{name: orders, quality: [{type: custom, engine: Soda, implementation: x}]}]");

    assertThat(faults(run(pipeline("orders").output(output), 1, writes(ids(1)))))
        .containsExactly("custom ERROR");
    assertExit(
        run(pipeline("orders").output(output.checkedElsewhere("soda")), 2, writes(ids(1))),
        ExitCode.OK);
  }

  @Test
  void aMinimumOrAMaximumIsJudgedAndNotStored() {
    DataContract.Builder ends =
        DataContract.builder("orders")
            .property(Property.integer("id").rule(Rule.max().mustBe(0)).rule(Rule.min().mustBe(0)));

    RunResult result = run(checked(daily(ASSET), ends), 1, writes("id\n73190042\n0\n"));

    assertThat(faults(result)).containsExactly("id_max FAILED");
    assertThat(result.summary() + result.run().toJson()).doesNotContain("73190042");
  }

  @Test
  void noFigureOfConfidentialDataReachesTheStore() {
    DataContract.Builder figures =
        DataContract.builder("orders")
            .property(Property.integer("id").rule(Rule.max().mustBe(0)).rule(Rule.sum().mustBe(0)));
    Job job =
        run -> {
          writes("id\n73190042\n").run(run);
          run.output(ASSET)
              .emit(
                  CheckResult.of(
                      "theirs",
                      CheckOutcome.FAILED,
                      Severity.ERROR,
                      new BigDecimal(73190042),
                      "Saw 73190042."));
        };

    RunResult open = run(checked(daily(ASSET), figures), 1, job);
    RunResult secret =
        run(checked(daily(ASSET), figures).dataClassification(Classification.CONFIDENTIAL), 2, job);

    assertThat(open.run().toJson()).contains("73190042");
    assertThat(faults(secret)).containsExactly("id_max FAILED", "id_sum FAILED", "theirs FAILED");
    assertThat(
            secret.summary()
                + secret.run().toJson()
                + store.audit().subject(secret.run().runId()).list(100))
        .doesNotContain("73190042");
  }

  @Test
  void aClassifiedPropertyWithholdsWhatOtherToolsSay() {
    DataContract.Builder classified =
        DataContract.builder("orders")
            .property(Property.integer("id").classification("restricted"));

    RunResult result =
        run(
            checked(daily(ASSET), classified),
            1,
            emits("theirs", CheckOutcome.FAILED, Severity.INFO, ids(1)));

    assertThat(result.run().toJson()).contains("withheld").doesNotContain("Found elsewhere");
  }

  private static DataContract.Builder orderRules() {
    return DataContract.builder("orders").property(Property.integer("id").primaryKey());
  }

  private static Definition.Builder checked(Output output, DataContract.Builder contract) {
    return pipeline("orders").output(output.contractText(contract.build().toYaml()));
  }

  private static String ids(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(id -> id + "\n")
        .collect(Collectors.joining("", "id\n", ""));
  }

  private static Job emits(String id, CheckOutcome outcome, Severity severity, String text) {
    return run -> {
      writes(text).run(run);
      run.output(ASSET).emit(CheckResult.of(id, outcome, severity, null, "Found elsewhere."));
    };
  }

  private static List<String> faults(RunResult result) {
    return result.run().outputs().stream()
        .flatMap(version -> version.checks().stream())
        .filter(check -> check.outcome() != CheckOutcome.PASSED)
        .map(
            check ->
                check.id()
                    + " "
                    + check.outcome()
                    + check
                        .observed()
                        .map(it -> " " + it.stripTrailingZeros().toPlainString())
                        .orElse(""))
        .toList();
  }
}
