/** The store contract's cases for schedules and backfills. Start at ScheduleCases. */
@NullMarked
package dev.penstock.testkit.internal.store.scheduling;

import org.jspecify.annotations.NullMarked;
