/**
 * Reads cells, and a contract's limits, as values of a logical type. Start with {@code
 * ValueReader}.
 */
@NullMarked
package dev.penstock.quality.internal.value;

import org.jspecify.annotations.NullMarked;
