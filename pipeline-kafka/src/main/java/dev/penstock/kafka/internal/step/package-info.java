/**
 * Turns input records into the content of a step, with no call to Kafka. Start at {@code
 * RecordProcessor}.
 */
@NullMarked
package dev.penstock.kafka.internal.step;

import org.jspecify.annotations.NullMarked;
