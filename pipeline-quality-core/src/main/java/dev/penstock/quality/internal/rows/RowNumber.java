package dev.penstock.quality.internal.rows;

/**
 * Where a row is.
 *
 * @param part empty if the data has only one
 * @param row within the part, from 1
 */
public record RowNumber(String part, long row) {}
