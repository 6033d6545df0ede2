package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.internal.launch.Site;
import dev.penstock.runtime.internal.model.Context;
import dev.penstock.runtime.internal.model.References;
import dev.penstock.runtime.internal.protocol.Workers;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.nio.file.Path;

/**
 * An attempt that this process owns.
 *
 * @param attemptId also names the versions that it stages
 * @param folder where the definition's relative paths start
 */
public record Claim(
    Workers.Launched launched, String attemptId, References references, Path folder, Site site) {
  public Context context() {
    return launched.run().context();
  }

  public PipelineSpec spec() {
    return launched.definition();
  }

  public Workers.Lease lease() {
    return new Workers.Lease(context().runId(), context().attempt());
  }
}
