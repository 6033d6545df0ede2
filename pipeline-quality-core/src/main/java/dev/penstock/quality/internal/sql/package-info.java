/**
 * The SQL engine, for PostgreSQL and DuckDB. It pushes down what a database is sure to answer as
 * the row engine does, and streams the rest through that. Start with {@code SqlEngine}.
 */
@NullMarked
package dev.penstock.quality.internal.sql;

import org.jspecify.annotations.NullMarked;
