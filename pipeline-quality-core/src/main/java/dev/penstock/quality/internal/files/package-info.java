/**
 * Finds the data files in a folder, and decodes CSV and JSON Lines. Start with {@code DataFile} and
 * {@code TextFiles}.
 */
@NullMarked
package dev.penstock.quality.internal.files;

import org.jspecify.annotations.NullMarked;
