/** Which token may make which call. */
@NullMarked
package dev.penstock.server.internal.access;

import org.jspecify.annotations.NullMarked;
