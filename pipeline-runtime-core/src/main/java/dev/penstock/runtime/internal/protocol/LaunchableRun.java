package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import java.util.List;
import java.util.Optional;

/**
 * A stored run, with all that a worker needs to launch it by its id.
 *
 * @param layouts empty until a worker has launched it
 */
public record LaunchableRun(StoredRun run, LoadedDefinition definition, List<AssetLayout> layouts) {
  public RunOptions ask() {
    return new RunOptions(
        run.context().covers(),
        run.context().writtenParameters(),
        Optional.empty(),
        Optional.empty(),
        true,
        false,
        Optional.of(run.runId()));
  }
}
