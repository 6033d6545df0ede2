/** The sink for PostgreSQL tables. */
@NullMarked
package dev.penstock.boundary.internal.table;

import org.jspecify.annotations.NullMarked;
