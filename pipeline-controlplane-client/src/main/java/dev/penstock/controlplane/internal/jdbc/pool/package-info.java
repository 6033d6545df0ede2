/** Limits how many attempts run in a pool at once. Start at {@code PoolPlaces}. */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.pool;

import org.jspecify.annotations.NullMarked;
