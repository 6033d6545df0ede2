package dev.penstock.runtime.internal.launch;

import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.internal.model.Origin;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Ask;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import java.util.List;

/** A {@link RunRequest}. */
public record Request(LoadedDefinition definition, Ask ask, boolean waitForInputs, Origin origin)
    implements RunRequest {
  public Request {
    List<Slot> unused = definition.spec().slots(ask.interval());
  }
}
