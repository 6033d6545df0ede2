/** The records of what the checks found in a version. Start at {@code GateVerdict}. */
@NullMarked
package dev.penstock.runtime.internal.model.quality;

import org.jspecify.annotations.NullMarked;
