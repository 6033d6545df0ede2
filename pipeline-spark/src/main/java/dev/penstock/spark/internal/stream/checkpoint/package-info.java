/**
 * Spark's checkpoint of a stream: what it says, and how it passes from one job to the next. Start
 * at {@link dev.penstock.spark.internal.stream.checkpoint.QueryCheckpoint}.
 */
@NullMarked
package dev.penstock.spark.internal.stream.checkpoint;

import org.jspecify.annotations.NullMarked;
