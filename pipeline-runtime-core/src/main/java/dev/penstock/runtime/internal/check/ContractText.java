package dev.penstock.runtime.internal.check;

/**
 * A data contract as its author wrote it. A run keeps this text, so later edits to the file do not
 * change what the run is checked against.
 *
 * @param name the file's name, for messages
 * @param text the YAML
 */
public record ContractText(String name, String text) {}
