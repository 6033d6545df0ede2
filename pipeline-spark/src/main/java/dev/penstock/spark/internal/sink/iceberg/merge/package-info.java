@NullMarked
package dev.penstock.spark.internal.sink.iceberg.merge;

import org.jspecify.annotations.NullMarked;
