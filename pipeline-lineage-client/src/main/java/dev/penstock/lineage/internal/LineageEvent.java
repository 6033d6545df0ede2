package dev.penstock.lineage.internal;

import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * The content of one OpenLineage event, whether it comes from a store or a tracked job.
 *
 * @param details the fields of the {@code penstock_run} facet
 */
record LineageEvent(
    Kind kind,
    Instant at,
    EventRun subject,
    Optional<String> error,
    Map<String, Object> details,
    List<EventDataset> inputs,
    List<EventDataset> outputs) {
  enum Kind {
    START,
    RUNNING,
    COMPLETE,
    FAIL,
    ABORT
  }

  /** What all the events of an OpenLineage run share. */
  record EventRun(
      UUID id,
      String namespace,
      String job,
      DefaultRunContext context,
      LaunchOrigin origin,
      Optional<WorkerIdentity> worker,
      Optional<DataSteward> steward,
      boolean streaming) {}

  /** The owner of a pipeline, and the classification of its data. */
  record DataSteward(String owner, Classification classification) {
    String level() {
      return classification.name().toLowerCase(Locale.ROOT);
    }
  }
}
