/**
 * Builds events, and is not API. Start with {@code OutboxLineage} for a store's events, and with
 * {@code TrackedJob} for a job that has no store.
 */
@NullMarked
package dev.penstock.lineage.internal;

import org.jspecify.annotations.NullMarked;
