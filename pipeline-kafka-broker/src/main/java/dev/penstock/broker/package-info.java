/** A real Kafka broker for tests and examples: {@link dev.penstock.broker.EmbeddedKafka}. */
@NullMarked
package dev.penstock.broker;

import org.jspecify.annotations.NullMarked;
