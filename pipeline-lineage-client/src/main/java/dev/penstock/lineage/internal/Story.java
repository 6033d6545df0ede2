package dev.penstock.lineage.internal;

import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.model.Context;
import dev.penstock.runtime.internal.model.Origin;
import dev.penstock.runtime.internal.model.Worker;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * What one OpenLineage event tells.
 *
 * @param details the fields of the {@code penstock_run} facet
 */
record Story(
    Kind kind,
    Instant at,
    Subject subject,
    Optional<String> error,
    Map<String, Object> details,
    List<Data> inputs,
    List<Data> outputs) {
  enum Kind {
    START,
    COMPLETE,
    FAIL,
    ABORT
  }

  /** What all the events of an OpenLineage run share. */
  record Subject(
      UUID id,
      String namespace,
      String job,
      Context context,
      Origin origin,
      Optional<Worker> worker,
      Optional<Steward> steward) {}

  /** Who answers for a pipeline, and how sensitive its data is. */
  record Steward(String owner, Classification classification) {}
}
