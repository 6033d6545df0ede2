/**
 * Opens an Iceberg table and commits to it, and knows the refs and markers that the sink keeps
 * there. Start with {@code IcebergTarget}.
 */
@NullMarked
package dev.penstock.spark.internal.sink.iceberg.table;

import org.jspecify.annotations.NullMarked;
