package dev.penstock.debezium.internal;

import dev.penstock.kafka.internal.loop.ChangeCapture;
import dev.penstock.kafka.internal.loop.StepInput;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunServices;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.AppInfoParser;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The service that reads changes. It mentions no class of Debezium's, so it can say that they are
 * missing.
 */
public final class DebeziumCapture implements ChangeCapture {
  /** The system property with which a job lets Debezium log. */
  static final String MAY_LOG = "penstock.debezium.log";

  private static final Map<String, String> JARS =
      Map.of(
          "io.debezium.embedded.Connect", "io.debezium:debezium-embedded",
          "io.debezium.connector.postgresql.PostgresConnector",
              "io.debezium:debezium-connector-postgres");

  @Override
  public StepInput input(RunServices run) {
    requireJars(run.spec().pipelineId(), DebeziumCapture.class.getClassLoader());
    requireClient(run.spec().pipelineId(), AppInfoParser.getVersion());
    if (!Boolean.getBoolean(MAY_LOG)) {
      System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.io.debezium", "off");
      requireSilent(run.spec().pipelineId(), LoggerFactory.getLogger("io.debezium"));
    }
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

  static void requireSilent(String pipelineId, Logger debezium) {
    if (debezium.isErrorEnabled()) {
      throw PipelineException.invalid(
          "Cannot start %s: the logger io.debezium is on, and Debezium's warnings and errors quote cells. Set its level to OFF, or set the system property %s to true if the log may hold cells."
              .formatted(pipelineId, MAY_LOG));
    }
  }
}
