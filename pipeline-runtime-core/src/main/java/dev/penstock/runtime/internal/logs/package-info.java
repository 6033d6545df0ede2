/**
 * Keeps what jobs print. Start at {@code LogRecorder} for writing, and {@code AttemptLog} for the
 * files.
 */
@NullMarked
package dev.penstock.runtime.internal.logs;

import org.jspecify.annotations.NullMarked;
