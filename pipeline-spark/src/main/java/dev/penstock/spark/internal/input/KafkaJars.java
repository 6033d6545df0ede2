package dev.penstock.spark.internal.input;

import dev.penstock.runtime.PipelineException;

/**
 * Says which jar a job lacks for topics. It names none of their types, so it loads without them.
 */
public final class KafkaJars {
  private KafkaJars() {}

  /** The {@code action} is such as "read raw.cases". */
  public static void require(String action) {
    require(
        action, "dev/penstock/kafka/internal/client/KafkaCluster", "dev.penstock:pipeline-kafka");
    require(
        action,
        "org/apache/spark/sql/kafka010/KafkaSourceProvider",
        "the org.apache.spark:spark-sql-kafka-0-10 of your Spark");
  }

  private static void require(String action, String type, String jar) {
    if (KafkaJars.class.getResource("/" + type + ".class") == null) {
      throw PipelineException.invalid(
          "Cannot %s: the job lacks a jar for Kafka. Add %s.".formatted(action, jar));
    }
  }
}
