/**
 * Reads the changes of PostgreSQL tables as the input of the plain engine: first a snapshot, and
 * then the log, through Debezium.
 */
@NullMarked
package dev.penstock.debezium.internal;

import org.jspecify.annotations.NullMarked;
