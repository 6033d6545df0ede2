/**
 * Holds the Hadoop sink and the Iceberg sink, which use nothing of the runtime but its API and SPI.
 */
@NullMarked
package dev.penstock.spark.internal.sink;

import org.jspecify.annotations.NullMarked;
