/**
 * The sink for PostgreSQL tables. Start with {@code TableSink}; {@code StagingTable} stages and
 * seals, and {@code PublishTransaction} publishes.
 */
@NullMarked
package dev.penstock.boundary.internal.sink.jdbc;

import org.jspecify.annotations.NullMarked;
