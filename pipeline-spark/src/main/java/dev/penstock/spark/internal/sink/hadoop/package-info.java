@NullMarked
package dev.penstock.spark.internal.sink.hadoop;

import org.jspecify.annotations.NullMarked;
