/** Reads the inputs that a run pinned. Start with {@code SparkInputs}. */
@NullMarked
package dev.penstock.spark.internal.input;

import org.jspecify.annotations.NullMarked;
