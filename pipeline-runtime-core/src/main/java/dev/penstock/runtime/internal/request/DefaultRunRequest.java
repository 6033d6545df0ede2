package dev.penstock.runtime.internal.request;

import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.orchestrator.LineageParents;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A request whose interval has been checked against its definition's partitions. */
public record DefaultRunRequest(
    LoadedDefinition definition, RunOptions ask, boolean waitForInputs, LaunchOrigin origin)
    implements RunRequest {
  public DefaultRunRequest {
    List<AssetSlot> unused = definition.spec().slots(ask.interval());
  }

  /** Adds the OpenLineage parent that the host's variables name, unless the request has one. */
  public DefaultRunRequest withParentFrom(Map<String, String> environment) {
    FieldSources sources = new FieldSources(origin);
    Optional<LaunchOrigin.ParentRun> parent =
        origin
            .parent()
            .or(
                () ->
                    sources.take(
                        FieldSources.PARENT,
                        FieldSources.VARIABLE,
                        LineageParents.from(environment)));
    return new DefaultRunRequest(
        definition, ask, waitForInputs, sources.origin(origin.launcher(), parent));
  }
}
