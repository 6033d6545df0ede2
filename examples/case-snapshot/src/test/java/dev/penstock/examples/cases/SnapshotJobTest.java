package dev.penstock.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestJob;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@PipelineTest
class SnapshotJobTest {
  private static final String GOLD = "gold.case_daily_snapshot";
  private static final String SUBJECT = "SUBJECT-CANARY-4711";

  private PipelineKit kit;
  private TestJob snapshot;

  @BeforeEach
  void setUp(PipelineKit kit) {
    this.kit = kit;
    snapshot = kit.job("snapshot.yaml", SnapshotJob::run).on("2026-07-03");
  }

  @Test
  void anOpenCaseHasTheOfficerWhoHoldsItThatDay() {
    givenThreeCases();

    assertThat(snapshot.run())
        .hasQuality(QualityStatus.DEGRADED)
        .hasFailedChecks("few_unassigned")
        .hasProgress("records.filtered", 1)
        .output(GOLD)
        .hasRows(
            "business_date,case_id,age_days,amount_due,officer_id",
            "2026-07-03,C-000001,2,10.50,O-002",
            "2026-07-03,C-000002,0,20.25,");
  }

  @Test
  void aJoinThatDoublesCasesIsBlocked() {
    assertThat(kit.job("cases.yaml", CaseExtract::run).on("2026-07-04").run()).isPublished();
    assertThat(kit.job("assignments.yaml", AssignmentExtract::run).on("2026-07-04").run())
        .isPublished();

    assertThat(snapshot.on("2026-07-04").run())
        .isBlocked()
        .hasFailedChecks("primary_key", "cases_reconcile", "amount_reconciles")
        .hasObserved("primary_key", 3);
    assertThat(kit.store().assets().currentVersions(GOLD, 1)).isEmpty();
  }

  @Test
  void itWaitsForItsInputs() {
    assertThat(snapshot.run()).hasExitCode(ExitCode.WAITING);
  }

  @Test
  void isSafeToRerun() {
    givenThreeCases();
    snapshot.proveSafeToRerun();
  }

  @Test
  void survivesCrashes() {
    givenThreeCases();
    snapshot.proveSurvivesCrashes();
  }

  @Test
  void keepsTheSubjectOutOfEverything() {
    givenThreeCases();
    snapshot.proveNoLeak(SUBJECT);
  }

  private void givenThreeCases() {
    given(
        "silver.case",
        """
        VALUES ('C-000001', '%1$s', 'OPEN', DATE '2026-07-01', 10.50),
               ('C-000002', '%1$s', 'APPEALED', DATE '2026-07-03', 20.25),
               ('C-000003', '%1$s', 'CLOSED', DATE '2026-06-01', 99.00)
        AS t(case_id, subject_ref, status, opened_on, amount_due)
        """
            .formatted(SUBJECT));
    given(
        "silver.case_assignment",
        """
        VALUES ('C-000001', 'O-001', 'audit', DATE '2026-07-01', DATE '2026-07-03'),
               ('C-000001', 'O-002', 'audit', DATE '2026-07-03', NULL),
               ('C-000002', 'O-003', 'appeals', DATE '2026-07-04', NULL)
        AS t(case_id, officer_id, team, assigned_on, released_on)
        """);
  }

  private void given(String asset, String rows) {
    Path folder = kit.folder().resolve(asset);
    SparkSession.builder().getOrCreate().sql(rows).coalesce(1).write().parquet(folder.toString());
    snapshot.givenPublished(asset, "business_date=2026-07-03", folder);
  }
}
