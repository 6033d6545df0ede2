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

  /** How much of the job is known once this event is. */
  public enum JobStage {
    UNDER_WAY,
    /** Its run failed or was aborted, perhaps before it came to its outputs. */
    CUT_SHORT,
    COMPLETE,
    /** A JobEvent, which says all by itself. */
    DECLARED
  }

  /** The aliases are those of its symlinks facet. */
  public record ReportedDataset(DatasetName name, List<DatasetName> aliases) {}
}
