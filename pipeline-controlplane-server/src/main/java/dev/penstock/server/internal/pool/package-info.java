/** Gives each kind of work its own database connections. Start at {@code ConnectionLane}. */
@NullMarked
package dev.penstock.server.internal.pool;

import org.jspecify.annotations.NullMarked;
