package dev.penstock.runtime.internal.model;

import java.util.Map;
import java.util.Optional;

/**
 * Who launched an attempt. None of it is part of a run's key.
 *
 * @param sources where each field of the request came from, by the field's name
 */
public record Origin(
    Optional<Launcher> launcher, Optional<Parent> parent, Map<String, String> sources) {
  public static final Origin NONE = new Origin(Optional.empty(), Optional.empty(), Map.of());

  /** An orchestrator, and its own names for what it launched. */
  public record Launcher(String system, String job, String runId, Optional<Integer> tryNumber) {}

  /** An OpenLineage run; its id is a UUID. */
  public record Parent(String namespace, String job, String runId, Optional<Parent> root) {}
}
