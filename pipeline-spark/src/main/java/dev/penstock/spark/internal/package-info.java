/**
 * Connects a run to Spark; nothing in or below this package is API. Start with {@code
 * SparkOutputs}.
 */
@NullMarked
package dev.penstock.spark.internal;

import org.jspecify.annotations.NullMarked;
