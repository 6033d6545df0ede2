/** Reads topics with Spark's Kafka source, and decodes their records as rows. */
@NullMarked
package dev.penstock.spark.internal.stream.source;

import org.jspecify.annotations.NullMarked;
