/**
 * The one operator that holds the lease, has the store decide each checkpoint, and confirms it.
 * Start at {@link GateOperator}.
 */
@NullMarked
package dev.penstock.flink.internal.gate;

import org.jspecify.annotations.NullMarked;
