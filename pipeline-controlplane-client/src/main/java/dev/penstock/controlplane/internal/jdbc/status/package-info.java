/**
 * Computes the state of an asset or partition, such as FRESH or STALE. States are never stored.
 * Start at {@code AssetStates}; {@code SlotFacts} and {@code StalenessCheck} hold the rules.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.status;

import org.jspecify.annotations.NullMarked;
