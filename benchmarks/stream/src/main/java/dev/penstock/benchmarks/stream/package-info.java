/**
 * Compares the plain engine with a hand-written loop and with Kafka Streams. Start at {@code
 * StreamBenchmark}.
 */
@NullMarked
package dev.penstock.benchmarks.stream;

import org.jspecify.annotations.NullMarked;
