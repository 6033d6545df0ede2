package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Asks the store to find or open a run and claim it. The caller chooses both ids, so that it can
 * repeat the command.
 *
 * @param runId the id of the new run, if one is opened
 * @param attemptId the id of the new attempt, if one is started
 * @param folder where the definition was read from
 * @param layouts one for each output
 * @param topics what lineage calls each input that is an external topic, by asset
 */
public record LaunchCommand(
    String runId,
    String attemptId,
    PipelineSpec definition,
    String folder,
    RunOptions ask,
    List<AssetLayout> layouts,
    WorkerIdentity worker,
    LaunchOrigin origin,
    Map<String, DatasetName> topics) {
  /** A launch that names no topic yet. */
  public LaunchCommand(
      String runId,
      String attemptId,
      PipelineSpec definition,
      String folder,
      RunOptions ask,
      List<AssetLayout> layouts,
      WorkerIdentity worker,
      LaunchOrigin origin) {
    this(runId, attemptId, definition, folder, ask, layouts, worker, origin, Map.of());
  }

  /** Names the external topics. A connection that is not set up is left for the job to report. */
  public LaunchCommand withTopics(NamedConnections connections) {
    Map<String, DatasetName> names = new TreeMap<>();
    for (InputSpec input : definition.inputs()) {
      input
          .topic()
          .filter(it -> connections.has(it.connection()))
          .ifPresent(
              it ->
                  names.put(input.asset(), connections.kafka(it.connection()).dataset(it.topic())));
    }
    return new LaunchCommand(
        runId, attemptId, definition, folder, ask, layouts, worker, origin, names);
  }

  /** A launch of just that run, which opens no other. */
  public LaunchCommand forRun(String id) {
    RunOptions named =
        new RunOptions(
            ask.interval(),
            ask.parameters(),
            ask.key(),
            ask.reprocess(),
            ask.keepBlocked(),
            ask.scheduled(),
            Optional.of(id));
    return new LaunchCommand(
        runId, attemptId, definition, folder, named, layouts, worker, origin, topics);
  }
}
