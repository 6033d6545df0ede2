/**
 * Works out a merge into an Iceberg table without Spark jobs, and writes its files. Start with
 * {@code MergeFiles}.
 */
@NullMarked
package dev.penstock.spark.internal.sink.iceberg.merge;

import org.jspecify.annotations.NullMarked;
