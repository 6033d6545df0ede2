/** CSV files as a source of rows. */
@NullMarked
package dev.penstock.quality.internal.csv;

import org.jspecify.annotations.NullMarked;
