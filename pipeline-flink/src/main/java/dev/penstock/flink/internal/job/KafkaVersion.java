package dev.penstock.flink.internal.job;

import dev.penstock.runtime.PipelineException;
import org.apache.kafka.common.utils.AppInfoParser;

/**
 * Refuses a Kafka client that Flink's {@code KafkaSink}, which reaches into the client's private
 * fields, cannot work with.
 */
final class KafkaVersion {
  private KafkaVersion() {}

  static void require(String pipelineId) {
    require(pipelineId, AppInfoParser.getVersion());
  }

  /** A client whose jar does not say its version, as in some bundles, is let through. */
  static void require(String pipelineId, String version) {
    if (version.matches("\\d+\\.\\d+\\..*") && !version.matches("4\\.[0-3]\\..*")) {
      throw PipelineException.invalid(
          "Cannot run %s on Flink: its KafkaSink does not work with kafka-clients %s. Keep the version that flink-connector-kafka brings, 4.2.0."
              .formatted(pipelineId, version));
    }
  }
}
