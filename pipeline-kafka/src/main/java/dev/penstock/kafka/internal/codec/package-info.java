/**
 * Turns the bytes of records into a job's objects and back, in JSON and Avro. Start at {@code
 * RecordCodecs}.
 */
@NullMarked
package dev.penstock.kafka.internal.codec;

import org.jspecify.annotations.NullMarked;
