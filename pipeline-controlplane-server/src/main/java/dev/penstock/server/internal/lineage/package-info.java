/** OpenLineage events from other producers. */
@NullMarked
package dev.penstock.server.internal.lineage;

import org.jspecify.annotations.NullMarked;
