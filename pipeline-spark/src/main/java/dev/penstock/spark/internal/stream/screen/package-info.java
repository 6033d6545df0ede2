/**
 * Sets aside the rows of a step that break row rules, and measures the rest for the window gate.
 * Start at {@link dev.penstock.spark.internal.stream.screen.OutputScreen}.
 */
@NullMarked
package dev.penstock.spark.internal.stream.screen;

import org.jspecify.annotations.NullMarked;
