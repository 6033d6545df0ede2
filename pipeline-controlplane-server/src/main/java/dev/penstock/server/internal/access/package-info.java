/** Decides which token may make which store call. Start at {@code AccessGuard}. */
@NullMarked
package dev.penstock.server.internal.access;

import org.jspecify.annotations.NullMarked;
