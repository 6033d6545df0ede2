/**
 * Holds the folder sink and the PostgreSQL sink, which use nothing of the runtime but its API and
 * SPI.
 */
@NullMarked
package dev.penstock.boundary.internal.sink;

import org.jspecify.annotations.NullMarked;
