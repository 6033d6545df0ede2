/** The store of runs and assets, on SQLite or PostgreSQL. */
@NullMarked
package dev.penstock.controlplane;

import org.jspecify.annotations.NullMarked;
