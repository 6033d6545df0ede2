/** Column and partition operations on frames, which inputs, sinks and checks share. */
@NullMarked
package dev.penstock.spark.internal.frame;

import org.jspecify.annotations.NullMarked;
