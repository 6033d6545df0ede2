/** Ties a Spark session to an attempt. Start with {@code SessionBinding}. */
@NullMarked
package dev.penstock.spark.internal.session;

import org.jspecify.annotations.NullMarked;
