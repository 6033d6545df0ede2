/**
 * Runs a stream on Spark Structured Streaming, with a step for each batch. Start at {@link
 * dev.penstock.spark.internal.stream.StreamLaunch}.
 */
@NullMarked
package dev.penstock.spark.internal.stream;

import org.jspecify.annotations.NullMarked;
