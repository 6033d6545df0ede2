/**
 * The rows of runs and their attempts. {@code HeartbeatRepository} writes a heartbeat, and {@code
 * RunTransitions} every change of status.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.run;

import org.jspecify.annotations.NullMarked;
