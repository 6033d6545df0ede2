/** Builds events. Nothing here is kept compatible. */
@NullMarked
package dev.penstock.lineage.internal;

import org.jspecify.annotations.NullMarked;
