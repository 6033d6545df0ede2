/** Lays out the calendar, chart and lineage figure of an asset, one record for each. */
@NullMarked
package dev.penstock.server.internal.console.figure;

import org.jspecify.annotations.NullMarked;
