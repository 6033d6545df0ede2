package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;

/**
 * Asks the store to find or open a run and claim it. The caller chooses both ids, so that it can
 * repeat the command.
 *
 * @param runId the id of the new run, if one is opened
 * @param attemptId the id of the new attempt, if one is started
 * @param folder where the definition was read from
 * @param layouts one for each output
 */
public record LaunchCommand(
    String runId,
    String attemptId,
    PipelineSpec definition,
    String folder,
    RunOptions ask,
    List<AssetLayout> layouts,
    WorkerIdentity worker,
    LaunchOrigin origin) {}
