/** The HTTP server for a store. Start at {@code StoreServer}, which collects all routes. */
@NullMarked
package dev.penstock.server.internal;

import org.jspecify.annotations.NullMarked;
