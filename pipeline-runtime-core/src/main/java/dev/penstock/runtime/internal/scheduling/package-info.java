/**
 * Launches the runs of schedules and backfills as they come due. Start at {@code DueRunDispatcher}.
 */
@NullMarked
package dev.penstock.runtime.internal.scheduling;

import org.jspecify.annotations.NullMarked;
