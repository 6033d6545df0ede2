/** Runs a topology of Kafka Streams, and reports each of its transactions. */
@NullMarked
package dev.penstock.kafkastreams.internal;

import org.jspecify.annotations.NullMarked;
