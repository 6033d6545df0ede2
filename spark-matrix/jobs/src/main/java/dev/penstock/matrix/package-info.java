/** Jobs that are compiled against the oldest Spark, and submitted to each. */
@NullMarked
package dev.penstock.matrix;

import org.jspecify.annotations.NullMarked;
