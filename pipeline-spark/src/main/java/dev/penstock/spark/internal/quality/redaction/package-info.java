/**
 * Keeps cell values out of the failures of a check, since Spark logs whatever ends a task. Start
 * with {@code RedactionRule} and {@code SparkFailures}.
 */
@NullMarked
package dev.penstock.spark.internal.quality.redaction;

import org.jspecify.annotations.NullMarked;
