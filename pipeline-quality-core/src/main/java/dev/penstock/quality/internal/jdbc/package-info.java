/**
 * Reads the rows of a JDBC result exactly, whatever the JVM's default zone is. Start with {@code
 * JdbcRows}.
 */
@NullMarked
package dev.penstock.quality.internal.jdbc;

import org.jspecify.annotations.NullMarked;
