/** The row engine: one streaming pass for all rules, with bounded memory. */
@NullMarked
package dev.penstock.quality.internal.scan;

import org.jspecify.annotations.NullMarked;
