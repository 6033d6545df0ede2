/**
 * Answers which assets are made from which, and what a change affects. Start at {@code
 * LineageTrace}.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.lineage;

import org.jspecify.annotations.NullMarked;
