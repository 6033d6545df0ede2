/** The Spark quality engine. */
@NullMarked
package dev.penstock.spark.internal.quality;

import org.jspecify.annotations.NullMarked;
