package dev.penstock.cli.internal.project;

import java.util.List;
import java.util.Optional;

/**
 * How an output's text files, and a sample of them, are written.
 *
 * @param nulls their spellings of null
 */
public record TextOptions(List<String> nulls, Optional<String> encoding) {}
