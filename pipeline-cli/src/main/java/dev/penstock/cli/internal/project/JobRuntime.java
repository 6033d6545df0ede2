package dev.penstock.cli.internal.project;

import dev.penstock.runtime.PipelineException;
import java.util.Locale;

/** The kinds of project. Each prints as the name of its folder of templates. */
enum JobRuntime {
  JAVA_BATCH,
  SPARK,
  COMMAND,
  KAFKA,
  FLINK,
  KAFKA_STREAMS,
  BEAM,
  SPARK_STREAM;

  /** The words that {@link #word} gives, for messages. */
  static final String WORDS = "java-batch, spark, command, kafka, flink, kafka-streams or beam";

  boolean isStream() {
    return this != JAVA_BATCH && this != SPARK && this != COMMAND;
  }

  boolean isOnSpark() {
    return this == SPARK || this == SPARK_STREAM;
  }

  /** How a definition's {@code runtime} spells it. */
  String word() {
    return (isOnSpark() ? SPARK : this).toString();
  }

  /** Throws a {@link PipelineException} if this runtime has no streams. */
  JobRuntime asStream() {
    if (!isStream() && !isOnSpark()) {
      throw PipelineException.invalid(
          "Cannot make a stream with --runtime %s: it runs only batch jobs. Choose kafka, spark, flink, kafka-streams or beam."
              .formatted(this));
    }
    return isOnSpark() ? SPARK_STREAM : this;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
