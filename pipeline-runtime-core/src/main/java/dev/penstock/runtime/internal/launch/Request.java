package dev.penstock.runtime.internal.launch;

import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.internal.handoff.LineageParents;
import dev.penstock.runtime.internal.model.Origin;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Ask;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A {@link RunRequest}. */
public record Request(LoadedDefinition definition, Ask ask, boolean waitForInputs, Origin origin)
    implements RunRequest {
  public Request {
    List<Slot> unused = definition.spec().slots(ask.interval());
  }

  /** A built request, with the OpenLineage parent that its host's variables name. */
  public Request withParentFrom(Map<String, String> environment) {
    Sources sources = new Sources(origin);
    Optional<Origin.Parent> parent =
        origin
            .parent()
            .or(
                () ->
                    sources.take(
                        Sources.PARENT, Sources.VARIABLE, LineageParents.from(environment)));
    return new Request(definition, ask, waitForInputs, sources.origin(origin.launcher(), parent));
  }
}
