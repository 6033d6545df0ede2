/**
 * Compares a Flink job under Penstock with the same job whose checks are written by hand. Start at
 * {@code FlinkBenchmark}.
 */
@NullMarked
package dev.penstock.benchmarks.flink;

import org.jspecify.annotations.NullMarked;
