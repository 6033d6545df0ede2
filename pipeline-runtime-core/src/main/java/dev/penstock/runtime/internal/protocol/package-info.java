/** The commands between a worker and its store. Each is safe to repeat after a lost reply. */
@NullMarked
package dev.penstock.runtime.internal.protocol;

import org.jspecify.annotations.NullMarked;
