/** Stages on a branch of an Iceberg table, and publishes it under a marker. */
@NullMarked
package dev.penstock.spark.internal.iceberg;

import org.jspecify.annotations.NullMarked;
