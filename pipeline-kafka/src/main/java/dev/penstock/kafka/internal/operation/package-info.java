/** What the command does to a stream through Kafka: release and replay. */
@NullMarked
package dev.penstock.kafka.internal.operation;

import org.jspecify.annotations.NullMarked;
