/**
 * The job's side of a stream, whatever its engine. Start at {@link
 * dev.penstock.runtime.internal.stream.StreamSession}.
 */
@NullMarked
package dev.penstock.runtime.internal.stream;

import org.jspecify.annotations.NullMarked;
