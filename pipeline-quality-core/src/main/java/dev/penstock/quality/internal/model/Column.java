package dev.penstock.quality.internal.model;

/**
 * A column that rules refer to.
 *
 * @param name its name in the data, taken literally
 * @param type how its values are compared; {@code STRING} if the contract gives no usable type
 */
public record Column(String name, LogicalType type) {}
