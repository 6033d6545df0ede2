@NullMarked
package dev.penstock.spark.internal.sink.iceberg;

import org.jspecify.annotations.NullMarked;
