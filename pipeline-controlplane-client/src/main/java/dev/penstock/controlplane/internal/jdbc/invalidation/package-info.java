/**
 * Marks versions as invalid, and keeps runs from building on them or on what was made from them.
 * {@code InvalidationCascade} writes the marks, and {@code InvalidInputs} looks for them.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.invalidation;

import org.jspecify.annotations.NullMarked;
