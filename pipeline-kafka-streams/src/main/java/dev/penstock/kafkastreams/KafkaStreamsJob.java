package dev.penstock.kafkastreams;

/** Builds the topology of a stream on Kafka Streams. */
@FunctionalInterface
public interface KafkaStreamsJob {
  /** It is called each time that this process starts to work, which may be more than once. */
  void define(StreamTopology stream) throws Exception;
}
