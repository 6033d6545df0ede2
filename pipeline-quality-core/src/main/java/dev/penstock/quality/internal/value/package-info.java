/** Reads text as a value of a logical type, for cells and for a contract's limits alike. */
@NullMarked
package dev.penstock.quality.internal.value;

import org.jspecify.annotations.NullMarked;
