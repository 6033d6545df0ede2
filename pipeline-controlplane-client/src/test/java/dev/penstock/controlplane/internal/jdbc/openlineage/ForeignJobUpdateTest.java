package dev.penstock.controlplane.internal.jdbc.openlineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignEvent.JobStage;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignEvent.ReportedDataset;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignJobUpdate.EdgeKey;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignJobUpdate.KnownJob;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ForeignJobUpdateTest {
  private final KnownJob job = after(KnownJob.NEW, "r1", 10, JobStage.COMPLETE, "a", "b");

  @Test
  void newDatasetsShowAtOnceAndOldOnesGoWhenTheRunEnds() {
    KnownJob started = after(job, "r2", 20, JobStage.UNDER_WAY, "c", "");
    assertThat(started.summary()).isEqualTo("reads 2 datasets, and writes 1 dataset");
    assertThat(after(started, "r2", 30, JobStage.COMPLETE, "", "d").datasets())
        .isEqualTo(
            Map.of(
                new EdgeKey(false, "s3://lake/c"),
                "s3://lake/c",
                new EdgeKey(true, "s3://lake/d"),
                "s3://lake/d"));
  }

  @Test
  void aFailedRunReplacesOnlyTheSideThatItNamed() {
    assertThat(after(job, "r2", 20, JobStage.CUT_SHORT, "c", "").datasets().values())
        .containsExactlyInAnyOrder("s3://lake/b", "s3://lake/c");
  }

  @Test
  void aRunThatNamesNothingKeepsTheDatasetsButADeclarationDropsThem() {
    assertThat(after(job, "r2", 20, JobStage.COMPLETE, "", "").datasets())
        .isEqualTo(job.datasets());
    assertThat(after(job, "r2", 20, JobStage.DECLARED, "", "").datasets()).isEmpty();
  }

  @Test
  void aRunIsRankedByItsFirstEvent() {
    KnownJob overtaken =
        after(
            after(job, "r2", 20, JobStage.UNDER_WAY, "c", ""),
            "r3",
            30,
            JobStage.COMPLETE,
            "e",
            "f");
    assertThat(after(overtaken, "r2", 40, JobStage.COMPLETE, "c", "d")).isEqualTo(overtaken);
  }

  private static KnownJob after(
      KnownJob job, String runId, int second, JobStage stage, String input, String output) {
    ForeignEvent event =
        new ForeignEvent(
            "airflow",
            "load",
            Instant.ofEpochSecond(second),
            stage,
            Optional.of(runId),
            List.of(),
            datasets(input),
            datasets(output));
    return ForeignJobUpdate.of(event).applyTo(job);
  }

  private static List<ReportedDataset> datasets(String name) {
    return name.isEmpty()
        ? List.of()
        : List.of(new ReportedDataset(new DatasetName("s3://lake", name), List.of()));
  }
}
