/**
 * Reads and writes frames as files, and points catalog tables at published folders. Start with
 * {@code FileInput} and {@code FileOutput}.
 */
@NullMarked
package dev.penstock.spark.internal.files;

import org.jspecify.annotations.NullMarked;
