@NullMarked
package dev.penstock.spark.internal.sink.iceberg.table;

import org.jspecify.annotations.NullMarked;
