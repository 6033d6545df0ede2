/**
 * The calls between a worker and its store, starting at {@code RuntimeStore}. Each is safe to
 * repeat after a lost reply. The names of methods, parameters and components are the wire format.
 */
@NullMarked
package dev.penstock.runtime.internal.protocol;

import org.jspecify.annotations.NullMarked;
