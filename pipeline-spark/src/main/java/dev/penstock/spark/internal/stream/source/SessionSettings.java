package dev.penstock.spark.internal.stream.source;

import java.util.List;
import org.apache.spark.sql.SparkSession;

/** The settings of a session without which a stream could stop for good, or leak a secret. */
public final class SessionSettings {
  private static final String REDACTION = "spark.sql.redaction.options.regex";
  private static final String KAFKA_SECRETS = "(?i:kafka\\.(ssl|sasl)\\.)";

  private SessionSettings() {}

  /** Keeps Kafka's security settings, such as a private key, out of Spark's UI and event log. */
  public static void hideKafkaSecrets(SparkSession spark) {
    String known = spark.conf().get(REDACTION);
    if (!known.contains(KAFKA_SECRETS)) {
      spark.conf().set(REDACTION, KAFKA_SECRETS + "|" + known);
    }
  }

  /**
   * Spark 3.5 refuses to write a very old time to Parquet until it is told which calendar to use,
   * so one such record would stop the stream at each launch.
   */
  public static void allowOldTimes(SparkSession spark) {
    for (String key :
        List.of(
            "spark.sql.parquet.datetimeRebaseModeInWrite",
            "spark.sql.parquet.int96RebaseModeInWrite")) {
      if (spark.conf().get(key).equalsIgnoreCase("EXCEPTION")) {
        spark.conf().set(key, "CORRECTED");
      }
    }
  }
}
