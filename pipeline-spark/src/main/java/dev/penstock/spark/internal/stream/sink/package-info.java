/**
 * Commits the steps of a stream on Spark to folders, tables and topics. Start at {@link
 * dev.penstock.spark.internal.stream.sink.SparkStepSink}.
 */
@NullMarked
package dev.penstock.spark.internal.stream.sink;

import org.jspecify.annotations.NullMarked;
