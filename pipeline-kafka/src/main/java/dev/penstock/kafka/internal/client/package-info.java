/** Kafka's clients for a named connection. Start at {@code KafkaCluster}. */
@NullMarked
package dev.penstock.kafka.internal.client;

import org.jspecify.annotations.NullMarked;
