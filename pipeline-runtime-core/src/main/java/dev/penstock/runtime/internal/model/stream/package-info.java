/** The records of streams: their steps, positions, state and health. */
@NullMarked
package dev.penstock.runtime.internal.model.stream;

import org.jspecify.annotations.NullMarked;
