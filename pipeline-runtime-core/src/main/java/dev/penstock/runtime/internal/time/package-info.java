/** Partitions of time, cron schedules and typed dates. Start at {@code PartitionTimeline}. */
@NullMarked
package dev.penstock.runtime.internal.time;

import org.jspecify.annotations.NullMarked;
