package dev.penstock.debezium.internal;

import dev.penstock.kafka.internal.loop.ChangeCapture;
import dev.penstock.kafka.internal.loop.StepInput;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunServices;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.AppInfoParser;

/**
 * The service that reads changes. It mentions no class of Debezium's, so it can say that they are
 * missing.
 */
public final class DebeziumCapture implements ChangeCapture {
  private static final Map<String, String> JARS =
      Map.of(
          "io.debezium.embedded.Connect", "io.debezium:debezium-embedded",
          "io.debezium.connector.postgresql.PostgresConnector",
              "io.debezium:debezium-connector-postgres");

  @Override
  public StepInput input(RunServices run) {
    requireJars(run.spec().pipelineId(), DebeziumCapture.class.getClassLoader());
    requireClient(run.spec().pipelineId(), AppInfoParser.getVersion());
    return new ChangeStepInput(run);
  }

  static void requireJars(String pipelineId, ClassLoader loader) {
    List<String> missing =
        JARS.entrySet().stream()
            .filter(jar -> loader.getResource(jar.getKey().replace('.', '/') + ".class") == null)
            .map(Map.Entry::getValue)
            .sorted()
            .toList();
    if (!missing.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot start %s: it reads changes with Debezium, which is not on the classpath. Add %s."
              .formatted(pipelineId, String.join(" and ", missing)));
    }
  }

  /** A client whose jar does not say its version, as in some bundles, is let through. */
  static void requireClient(String pipelineId, String version) {
    if (version.matches("([0-3]\\.\\d+|4\\.[0-2])\\..*")) {
      throw PipelineException.invalid(
          "Cannot start %s: Debezium does not work with kafka-clients %s. Use the version that it brings, 4.3.1."
              .formatted(pipelineId, version));
    }
  }
}
