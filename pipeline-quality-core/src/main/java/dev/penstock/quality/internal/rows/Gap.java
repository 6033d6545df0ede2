package dev.penstock.quality.internal.rows;

/**
 * Why a part of the data cannot supply a column.
 *
 * @param absent true if the column is not there, false if it cannot be told from another
 * @param cause a clause that holds no cell value
 */
public record Gap(boolean absent, String cause) {}
