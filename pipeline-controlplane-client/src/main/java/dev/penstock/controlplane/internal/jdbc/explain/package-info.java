/**
 * Explains where a version came from, as the store knew it at a given time. Start at {@code
 * ExplanationBuilder}.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.explain;

import org.jspecify.annotations.NullMarked;
