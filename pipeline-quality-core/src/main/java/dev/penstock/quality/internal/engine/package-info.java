/** Evaluates a table's rules in one pass over its rows. */
@NullMarked
package dev.penstock.quality.internal.engine;

import org.jspecify.annotations.NullMarked;
