/**
 * Opens the runs that schedules ask for ({@code CronFirings}, {@code AssetTriggers}), and hands due
 * runs to workers ({@code RunDispatcher}).
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.scheduling;

import org.jspecify.annotations.NullMarked;
