package dev.penstock.testkit.kit;

import static dev.penstock.testkit.kit.Jobs.CRM;
import static dev.penstock.testkit.kit.Jobs.ORDERS;
import static dev.penstock.testkit.kit.Jobs.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.Severity;
import dev.penstock.testkit.LineageAssert;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.RowsAssert;
import dev.penstock.testkit.RunAssert;
import dev.penstock.testkit.TestJob;
import dev.penstock.testkit.TestRun;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

@PipelineTest
class AssertionsTest {
  @Test
  void aBlockedRunSaysWhatBlockedIt(PipelineKit kit) {
    CheckResult result =
        CheckResult.of(
            "unique", CheckOutcome.FAILED, Severity.ERROR, BigDecimal.TEN, "10 duplicates");
    RunAssert run = assertThat(Jobs.doing(kit, it -> it.output(ORDERS).emit(result)).run());

    run.isBlocked()
        .hasQuality(QualityStatus.FAILED)
        .hasFailedChecks("unique")
        .hasObserved("unique", 10);
    assertFails(run::isPublished, "The run of orders did not publish.", "10 duplicates");
    assertFails(() -> run.output(ORDERS), "did not publish gold.orders", "10 duplicates");
    assertFails(run::hasFailedChecks, "has the failed checks [unique], not []");
    assertFails(() -> run.hasObserved("unique", 3), "observed [10] for unique, not 3");
    assertFails(() -> run.hasObserved("uniqe", 3), "has no check uniqe (closest: unique)");
  }

  @Test
  void aFailedRunShowsWhatTheJobThrew(PipelineKit kit) {
    RunAssert run = assertThat(Jobs.writing(kit, it -> Integer.parseInt("100%")).run());

    run.hasExitCode(ExitCode.FAILED).hasFailed(FailureClass.UNCLASSIFIED, "NumberFormatException");
    assertFails(
        run::isPublished,
        "The job threw java.lang.NumberFormatException: For input string: \"100%\"");
    assertFails(run::isBlocked, "was not blocked");
    assertFails(() -> run.hasFailed(FailureClass.AUTH, ""), "did not fail as AUTH", "UNCLASSIFIED");
  }

  @Test
  void figuresAndLettersAreListed(PipelineKit kit) {
    Job job =
        run -> {
          run.records().read(CRM.in(run).read(() -> 3));
          run.records().reject("line 2", "no date", "17,,");
        };
    RunAssert run =
        assertThat(
            kit.job(Jobs.definition().maxRejected(1).build(), Jobs.andWrite(job))
                .on("2026-07-03")
                .run());

    run.hasProgress("records.read", 3).hasMeter("pipeline.boundary.calls", 1, "boundary", "crm");
    run.deadLetters().extracting(DeadLetter::content).containsExactly("17,,");
    assertFails(
        () -> run.hasProgress("records.read", 4), "records.read=3", "without records.read=4");
    assertFails(
        () -> run.hasMeter("pipeline.boundary.calls", 2), "Its meters are:", "tag(boundary=crm)");
    assertFails(() -> run.hasMeter("nothing", 0), "does not have nothing");
    assertFails(run::hasDeadLetters, "rejected 1 record, not those at []", "no date");
    assertFails(() -> run.hasState("cursor", "1"), "has the state {}, without cursor=1");
    assertFails(() -> run.hasRead("raw"), "read nothing of raw");
    assertFails(() -> run.hasPrinted("done"), "did not print 'done'");
  }

  @Test
  void lineageIsThatOfTheLaunchsOwnAttempt(PipelineKit kit) {
    TestJob job = Jobs.writing(kit, run -> CRM.in(run).read(() -> 1));
    kit.boundary("crm").times(4).fail();
    TestRun failed = job.run();
    LineageAssert lineage = assertThat(job.run()).lineage();

    assertThat(failed).lineage().hasEnding("FAIL");
    lineage.hasEnding("COMPLETE").hasInputs("crm").hasOutputs(ORDERS);
    lineage.events().hasSize(2).allMatch(event -> event.contains("\"namespace\":\"default\""));
    assertFails(
        () -> lineage.hasInputs("erp"), "The lineage of orders has the inputs [crm], not [erp].");
    assertFails(() -> lineage.hasEnding("FAIL"), "has the ending COMPLETE, not FAIL");
  }

  @Test
  void rowsAreABagAndOnlyNamedColumnsCount(PipelineKit kit) {
    RowsAssert rows =
        assertThat(Jobs.of(kit, run -> Jobs.write(run, "a.csv", "id,name\n1,a\n2,\n2,\n")).run())
            .output(ORDERS);

    rows.hasRowCount(3).hasRows("name,id", ",2", "a,1", ",2").containsRows("id\n1");
    assertFails(
        () -> rows.hasRows("id", "1", "2", "3"),
        "gold.orders has other rows than expected:\n  missing [3]\n  extra   [2]");
    assertFails(() -> rows.containsRows("id", "4"), "missing [4]", "found   [1]");
    assertThatThrownBy(() -> rows.containsRows("4,d"))
        .hasMessage("Cannot look for rows in gold.orders: give a header, then at least one row.");
    assertFails(() -> rows.hasRows("nam", "a"), "column 'nam' (closest: name)");
    assertFails(() -> rows.hasRowCount(1), "has 3 rows, not 1", "{id=1, name=a}");
  }

  @Test
  void expectedRowsStartWithTheirHeaderWhateverItHolds(PipelineKit kit) {
    assertThat(Jobs.of(kit, run -> Jobs.write(run, "a.csv", "id;a, b\nx;y\nz;w\n")).run())
        .output(ORDERS)
        .hasRows("id;\"a, b\"", "x;y", "z;w")
        .hasRows("\"a, b\"", "y", "w")
        .hasRows("id,", "x,", "z,");
  }

  @Test
  void everyFormatIsReadAsRows(PipelineKit kit) {
    Job job =
        run -> {
          Jobs.write(run, "region=eu/a.tsv", "id\tprice\n1\t1.50\n");
          Jobs.write(run, "b.jsonl", "{\"id\":2,\"price\":2.50,\"region\":null}\n");
          Jobs.write(run, "_SUCCESS", "no row");
          Path folder = run.output(ORDERS).directory();
          try (OutputStream out =
              new GZIPOutputStream(Files.newOutputStream(folder.resolve("c.csv.gz")))) {
            out.write("id;price\n3;3.50\n".getBytes(UTF_8));
          }
          try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
              Statement statement = duck.createStatement()) {
            statement.execute(
                "COPY (SELECT 4 AS id, 4.50 AS price) TO '" + folder.resolve("d.parquet") + "'");
          }
        };

    assertThat(Jobs.of(kit, job).run())
        .output(ORDERS)
        .hasRows("id,price,region", "1,1.50,eu", "2,2.50,", "3,3.50,", "4,4.50,");
  }
}
