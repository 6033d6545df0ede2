package dev.penstock.runtime.internal.worker;

import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Loads databind on a daemon thread while the process reads its definition and connects to its
 * store. Otherwise loading it would be a quarter of the work of a JVM that does one run.
 */
public final class JsonWarmUp {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private JsonWarmUp() {}

  /** Only the first call in a process does anything. */
  public static void start() {
    if (!STARTED.getAndSet(true)) {
      List<Class<?>> types =
          List.of(PipelineSpec.class, AssetLayout.class, LaunchOrigin.class, GateVerdict.class);
      DaemonThreads.daemon("json", () -> types.forEach(JsonCodec::prepare)).start();
    }
  }
}
