/** Reads and writes JSON with Jackson databind, through {@code JsonCodec}. */
@NullMarked
package dev.penstock.runtime.internal.json;

import org.jspecify.annotations.NullMarked;
