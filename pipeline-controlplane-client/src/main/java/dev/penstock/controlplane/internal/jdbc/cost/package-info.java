/** Sums up what attempts have used, by run, backfill and month. */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.cost;

import org.jspecify.annotations.NullMarked;
