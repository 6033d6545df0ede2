package dev.penstock.kafka;

import dev.penstock.kafka.internal.loop.PlainStreamJob;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Pipeline;

/**
 * Runs a stream on plain Kafka: a job that reads topics record by record, and commits what it
 * writes in steps.
 *
 * <pre>{@code
 * Streaming.main(args, stream ->
 *     stream.each("silver.case", Case.class, (c, out) -> out.write("gold.breaches", Breach.of(c))));
 * }</pre>
 */
public final class Streaming {
  private static final String KAFKA_LOG_LEVEL = "org.slf4j.simpleLogger.log.org.apache.kafka";

  private static final String DEBEZIUM_LOG_LEVEL = "org.slf4j.simpleLogger.log.io.debezium";

  private Streaming() {}

  /**
   * Runs the stream as {@link Pipeline#main} runs a job, until it is stopped, blocked or fails.
   * Under slf4j-simple, Kafka's clients log only warnings unless their level is set, since each of
   * them prints all its settings when it starts. Debezium logs nothing, since the stream reports
   * its failures.
   */
  public static void main(String[] args, StreamJob stream) {
    System.getProperties().putIfAbsent(KAFKA_LOG_LEVEL, "warn");
    System.getProperties().putIfAbsent(DEBEZIUM_LOG_LEVEL, "off");
    Pipeline.main(args, job(stream));
  }

  /**
   * The stream as a job, for a host that has a {@link PipelineRuntime}. The host ends it with
   * {@link PipelineRuntime#stopStream}.
   */
  public static Job job(StreamJob stream) {
    return new PlainStreamJob(stream, stage -> {});
  }
}
