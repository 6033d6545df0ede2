package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import java.util.List;
import java.util.Optional;

/**
 * A stored run, with all that it takes to launch it by its id.
 *
 * @param layouts empty until a worker has launched it
 */
public record Order(StoredRun run, LoadedDefinition definition, List<Layout> layouts) {
  public Ask ask() {
    return new Ask(
        run.context().covers(),
        run.context().writtenParameters(),
        Optional.empty(),
        Optional.empty(),
        true,
        false,
        Optional.of(run.runId()));
  }
}
