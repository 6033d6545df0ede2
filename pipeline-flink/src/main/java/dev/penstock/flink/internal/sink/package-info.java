/**
 * Flink's own sinks, each behind a guard that holds it back until the gate has admitted the job.
 */
@NullMarked
package dev.penstock.flink.internal.sink;

import org.jspecify.annotations.NullMarked;
