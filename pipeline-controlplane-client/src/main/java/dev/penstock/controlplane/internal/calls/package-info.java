/**
 * The store as calls with named arguments, which an HTTP client and its server share. Start with
 * {@code StoreCalls}; {@code WireCodec} has the JSON.
 */
@NullMarked
package dev.penstock.controlplane.internal.calls;

import org.jspecify.annotations.NullMarked;
