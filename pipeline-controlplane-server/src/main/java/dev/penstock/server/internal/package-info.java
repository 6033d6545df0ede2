/** The server: what it listens on, its routes, and what it does unasked. */
@NullMarked
package dev.penstock.server.internal;

import org.jspecify.annotations.NullMarked;
