package dev.penstock.runtime.internal.worker;

import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import java.nio.file.Path;

/**
 * An attempt that this process owns.
 *
 * @param attemptId also names the versions that it stages
 * @param folder where the definition's relative paths start
 */
public record ClaimedAttempt(
    AttemptStore.LaunchReply launched,
    String attemptId,
    EnvReferences references,
    Path folder,
    WorkerSite site) {
  public DefaultRunContext context() {
    return launched.run().context();
  }

  public PipelineSpec spec() {
    return launched.definition();
  }

  public AttemptStore.AttemptLease lease() {
    return new AttemptStore.AttemptLease(context().runId(), context().attempt());
  }
}
