/** Reads the rows of a JDBC result exactly, with no help from the JVM's default zone. */
@NullMarked
package dev.penstock.quality.internal.jdbc;

import org.jspecify.annotations.NullMarked;
