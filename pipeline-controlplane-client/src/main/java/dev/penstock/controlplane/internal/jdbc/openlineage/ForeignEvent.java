package dev.penstock.controlplane.internal.jdbc.openlineage;

import dev.penstock.runtime.internal.model.dataset.DatasetName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What is kept of another producer's OpenLineage event about a job.
 *
 * @param runId empty for a JobEvent
 * @param ancestors the ids of its run's parent and root
 */
public record ForeignEvent(
    String namespace,
    String job,
    Instant time,
    JobStage stage,
    Optional<String> runId,
    List<String> ancestors,
    List<ReportedDataset> inputs,
    List<ReportedDataset> outputs) {

  /** How far the job's run had got, and so how complete its datasets are. */
  public enum JobStage {
    UNDER_WAY,
    /** Its run failed or was aborted, perhaps before it came to its outputs. */
    CUT_SHORT,
    COMPLETE,
    /** A JobEvent, which lists all the datasets of the job. */
    DECLARED
  }

  /** A dataset, with the other names that its symlinks facet gives. */
  public record ReportedDataset(DatasetName name, List<DatasetName> aliases) {}
}
