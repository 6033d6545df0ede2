/**
 * Checks a contract with Spark. Start with {@code SparkEngine}, which runs passes from the cheapest
 * to the costliest until every metric has a value.
 */
@NullMarked
package dev.penstock.spark.internal.quality;

import org.jspecify.annotations.NullMarked;
