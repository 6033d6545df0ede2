/**
 * Launches the runs of schedules and backfills as they come due. Start at {@code RunDispatcher}.
 */
@NullMarked
package dev.penstock.runtime.internal.scheduling;

import org.jspecify.annotations.NullMarked;
