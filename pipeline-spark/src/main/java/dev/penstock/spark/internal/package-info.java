/** Nothing here is kept compatible. */
@NullMarked
package dev.penstock.spark.internal;

import org.jspecify.annotations.NullMarked;
