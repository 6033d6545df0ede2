/** The benchmark of the Spark quality engine. */
@NullMarked
package dev.penstock.benchmarks.spark;

import org.jspecify.annotations.NullMarked;
