/**
 * One attempt of a run: the job's view of it, its heartbeat, and how it is stopped and reported.
 * Start at {@code AttemptRunner}; {@code LeaseHeartbeat} sends the heartbeats.
 */
@NullMarked
package dev.penstock.runtime.internal.attempt;

import org.jspecify.annotations.NullMarked;
