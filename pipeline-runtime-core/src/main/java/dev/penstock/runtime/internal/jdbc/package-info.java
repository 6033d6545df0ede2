/** Connects to databases without leaking their passwords. Start at {@code NamedConnections}. */
@NullMarked
package dev.penstock.runtime.internal.jdbc;

import org.jspecify.annotations.NullMarked;
