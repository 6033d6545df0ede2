/** Reads and writes the assets of a run with Spark 3.5 or 4. */
@NullMarked
package dev.penstock.spark;

import org.jspecify.annotations.NullMarked;
