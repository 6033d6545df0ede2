/**
 * A contract's rules on a stream. Start with {@code StreamRules}, which sorts them. {@code
 * StepScreen} finds and tallies Java rows, and {@code WindowGate} judges a step by the trailing
 * window.
 */
@NullMarked
package dev.penstock.quality.internal.stream;

import org.jspecify.annotations.NullMarked;
