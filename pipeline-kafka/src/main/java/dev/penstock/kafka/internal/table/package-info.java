/** The plain engine's sink for PostgreSQL tables. Start at {@code PostgresSink}. */
@NullMarked
package dev.penstock.kafka.internal.table;

import org.jspecify.annotations.NullMarked;
