package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.internal.model.Context;
import dev.penstock.runtime.internal.model.References;
import dev.penstock.runtime.internal.protocol.Workers;
import dev.penstock.runtime.internal.spec.PipelineSpec;

/** An attempt that this process owns. {@code attemptId} also names the versions that it stages. */
record Claim(Workers.Launched launched, String attemptId, References references) {
  Context context() {
    return launched.run().context();
  }

  PipelineSpec spec() {
    return launched.definition();
  }

  Workers.Lease lease() {
    return new Workers.Lease(context().runId(), context().attempt());
  }
}
