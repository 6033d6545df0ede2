package dev.penstock.runtime.internal.model.quality;

/**
 * A column of a version, or something nested in one.
 *
 * @param path such as {@code lines[].sku}
 * @param type empty text where it is not stated
 * @param classified whether it is confidential or restricted
 */
public record SchemaField(String path, String type, boolean classified) {}
