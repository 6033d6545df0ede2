/**
 * Classifies the exceptions of JDBC, HTTP, Kafka, Spark, Iceberg and AWS, with one class for each.
 * None of those systems has to be on the classpath.
 */
@NullMarked
package dev.penstock.boundary.internal.classify;

import org.jspecify.annotations.NullMarked;
