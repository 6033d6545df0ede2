/** Reaching a database by URL, without its password getting into messages. */
@NullMarked
package dev.penstock.runtime.internal.jdbc;

import org.jspecify.annotations.NullMarked;
