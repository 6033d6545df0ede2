/**
 * Statements with named parameters, over plain JDBC. A library would send each by itself, and most
 * of a run's time in the store would be round trips.
 */
@NullMarked
package dev.penstock.controlplane.internal.sql;

import org.jspecify.annotations.NullMarked;
