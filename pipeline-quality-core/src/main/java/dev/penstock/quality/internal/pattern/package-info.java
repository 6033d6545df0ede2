/** Reads the ECMA-262 patterns of contracts, and writes them for Java and for the databases. */
@NullMarked
package dev.penstock.quality.internal.pattern;

import org.jspecify.annotations.NullMarked;
