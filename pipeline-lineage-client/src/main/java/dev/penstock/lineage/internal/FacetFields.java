package dev.penstock.lineage.internal;

import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The fields of one of Penstock's facets, in a fixed order. Unknown values are left out. */
final class FacetFields {
  private final Map<String, Object> fields = new LinkedHashMap<>();

  /** The fields that describe a run. Parameters and cursors may hold data, so they are left out. */
  static FacetFields of(LineageEvent.EventRun subject, int attempt) {
    DefaultRunContext context = subject.context();
    return new FacetFields()
        .with("runId", context.runId())
        .with("attempt", attempt)
        .with("reason", context.reason().name())
        .with("pipelineVersion", context.pipelineVersion())
        .with("launcher", subject.origin().launcher().map(FacetFields::launcher));
  }

  private static Map<String, Object> launcher(LaunchOrigin.ExternalLauncher launcher) {
    return new FacetFields()
        .with("system", launcher.system())
        .with("job", launcher.job())
        .with("runId", launcher.runId())
        .with("tryNumber", launcher.tryNumber())
        .toMap();
  }

  FacetFields with(String name, Object value) {
    Object known = value instanceof Optional<?> optional ? optional.orElse(null) : value;
    if (known != null && !known.equals(List.of()) && !known.equals(Map.of())) {
      fields.put(name, known);
    }
    return this;
  }

  FacetFields with(Optional<WorkerIdentity> worker) {
    return with("worker", worker.map(WorkerIdentity::name))
        .with("gitSha", worker.flatMap(WorkerIdentity::gitSha))
        .with("imageDigest", worker.flatMap(WorkerIdentity::imageDigest));
  }

  Map<String, Object> toMap() {
    return fields;
  }
}
