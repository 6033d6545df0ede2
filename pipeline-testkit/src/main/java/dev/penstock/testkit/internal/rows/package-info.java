/**
 * Reads the files and tables that jobs wrote as rows of text, and compares them. Start at
 * FileRowReader.
 */
@NullMarked
package dev.penstock.testkit.internal.rows;

import org.jspecify.annotations.NullMarked;
