/** Opens the store of runs and assets: on SQLite or PostgreSQL, or through its server. */
@NullMarked
package dev.penstock.controlplane;

import org.jspecify.annotations.NullMarked;
