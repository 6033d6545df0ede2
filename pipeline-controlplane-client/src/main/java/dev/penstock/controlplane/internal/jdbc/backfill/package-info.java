/**
 * Backfills, which run a pipeline for each interval in a range of days. {@code JdbcBackfills} opens
 * one, and {@code BackfillDispatcher} hands its runs to workers.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.backfill;

import org.jspecify.annotations.NullMarked;
