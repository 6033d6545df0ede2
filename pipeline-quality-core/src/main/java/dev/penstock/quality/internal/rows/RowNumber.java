package dev.penstock.quality.internal.rows;

/**
 * The position of a row, for messages.
 *
 * @param part empty if the data has only one
 * @param row within the part, from 1
 */
public record RowNumber(String part, long row) {}
