/**
 * Rules for runs that append to or merge into a table: their cursors, and never loading rows twice.
 * Start at {@code IncrementalRuns}.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.increment;

import org.jspecify.annotations.NullMarked;
