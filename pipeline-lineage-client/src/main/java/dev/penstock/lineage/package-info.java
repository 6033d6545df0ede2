/**
 * OpenLineage events. A job with a store needs no code from here: the jar and settings are enough.
 */
@NullMarked
package dev.penstock.lineage;

import org.jspecify.annotations.NullMarked;
