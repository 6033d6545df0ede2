/** Streams on Kafka Streams. {@link dev.penstock.kafkastreams.KafkaStreaming} is the way in. */
@NullMarked
package dev.penstock.kafkastreams;

import org.jspecify.annotations.NullMarked;
