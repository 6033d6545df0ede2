/** Keeps the pauses of pipelines, for launches and schedules to look up. */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.pause;

import org.jspecify.annotations.NullMarked;
