package dev.penstock.runtime.internal.launch;

import dev.penstock.runtime.internal.json.Json;
import dev.penstock.runtime.internal.model.Origin;
import dev.penstock.runtime.internal.model.Verdict;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;

/**
 * Gets the JSON mapper ready on another core, while a new JVM starts its logging, reads its
 * definition and connects. Loading the mapper is a quarter of such a JVM's work.
 */
final class HeadStart {
  private HeadStart() {}

  static void begin() {
    if (Runtime.getRuntime().availableProcessors() == 1) {
      return;
    }
    // Not one of the Daemons, which would first wait for logging.
    Thread thread = new Thread(HeadStart::prepare, "penstock-head-start");
    thread.setDaemon(true);
    // Whatever fails here fails again where it is needed, and is reported there.
    thread.setUncaughtExceptionHandler((failed, thrown) -> {});
    thread.start();
  }

  private static void prepare() {
    Json.prepare(
        List.of(PipelineSpec.class, OutputSpec.class, Layout.class, Origin.class, Verdict.class),
        List.of(Layout.class, Origin.class, Verdict.class));
  }
}
