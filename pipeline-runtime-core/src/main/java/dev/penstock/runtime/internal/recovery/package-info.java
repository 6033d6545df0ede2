/**
 * What operators ask of the sinks: recover, approve, adopt and verify. Start at {@code
 * SinkRecovery}.
 */
@NullMarked
package dev.penstock.runtime.internal.recovery;

import org.jspecify.annotations.NullMarked;
