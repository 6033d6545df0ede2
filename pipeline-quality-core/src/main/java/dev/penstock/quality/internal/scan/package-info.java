/**
 * The row engine, which measures all rules in one streaming pass with bounded memory. Start with
 * {@code RowEngine}.
 */
@NullMarked
package dev.penstock.quality.internal.scan;

import org.jspecify.annotations.NullMarked;
