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
      DaemonThreads.daemon("json", JsonWarmUp::prepare).start();
    }
  }

  /** Prepares only what every run uses, in the order of its first use. */
  private static void prepare() {
    JsonCodec.prepareToWrite(PipelineSpec.class);
    JsonCodec.prepareToRead(AssetLayout.class);
    List.of(AssetLayout.class, LaunchOrigin.class, GateVerdict.class)
        .forEach(JsonCodec::prepareToWrite);
  }
}
