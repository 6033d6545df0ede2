package dev.penstock.kafkastreams;

import dev.penstock.kafkastreams.internal.TopologyJob;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Pipeline;

/**
 * Runs a stream on Kafka Streams. Start it in several processes to share the work.
 *
 * <pre>{@code
 * KafkaStreaming.main(args, stream ->
 *     stream.write("gold.breaches", stream.read("silver.case", Case.class).mapValues(Breach::of)));
 * }</pre>
 */
public final class KafkaStreaming {
  private KafkaStreaming() {}

  /**
   * Runs the stream as {@link Streaming#main} runs one on plain Kafka, until it is stopped or
   * fails.
   */
  public static void main(String[] args, KafkaStreamsJob stream) {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.org.apache.kafka", "warn");
    Pipeline.main(args, job(stream));
  }

  /**
   * The stream as a job, for a host that has a {@link PipelineRuntime}. The host ends it with
   * {@link PipelineRuntime#stopStream}.
   */
  public static Job job(KafkaStreamsJob stream) {
    return new TopologyJob(stream);
  }
}
