/** The Flink job that finds breached deadlines. */
@NullMarked
package dev.penstock.examples.deadlines;

import org.jspecify.annotations.NullMarked;
