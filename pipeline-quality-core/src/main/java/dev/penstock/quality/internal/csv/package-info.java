/**
 * Reads CSV files as rows, and detects their separator, header and notations. Start with {@code
 * CsvFile}.
 */
@NullMarked
package dev.penstock.quality.internal.csv;

import org.jspecify.annotations.NullMarked;
