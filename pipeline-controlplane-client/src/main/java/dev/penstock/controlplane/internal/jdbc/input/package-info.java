/**
 * Pins the versions of its inputs that a run reads, and notes which inputs are missing. Start at
 * {@code InputPins}; {@code InputChoice} holds the rules.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.input;

import org.jspecify.annotations.NullMarked;
