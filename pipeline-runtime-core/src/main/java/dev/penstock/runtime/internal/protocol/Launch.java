package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.Origin;
import dev.penstock.runtime.internal.model.Worker;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;

/**
 * A request to run something. The caller chooses both ids, so that it can repeat the command.
 *
 * @param runId the id of the new run, if one is opened
 * @param attemptId the id of the new attempt, if one is started
 * @param folder where the definition was read from
 * @param layouts one for each output
 */
public record Launch(
    String runId,
    String attemptId,
    PipelineSpec definition,
    String folder,
    Ask ask,
    List<Layout> layouts,
    Worker worker,
    Origin origin) {}
