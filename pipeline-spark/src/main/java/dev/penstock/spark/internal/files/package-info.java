/** Assets that are files: their reading and writing, the Hadoop sink, and catalogs. */
@NullMarked
package dev.penstock.spark.internal.files;

import org.jspecify.annotations.NullMarked;
