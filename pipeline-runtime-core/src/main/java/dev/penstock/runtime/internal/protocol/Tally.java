package dev.penstock.runtime.internal.protocol;

import java.util.Map;
import java.util.Optional;

/**
 * What an attempt has to show for itself, however it ends.
 *
 * @param deadLetters the file of the records that it rejected
 */
public record Tally(Map<String, Long> progress, Optional<String> deadLetters) {}
