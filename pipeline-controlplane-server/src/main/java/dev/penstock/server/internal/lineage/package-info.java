/** Receives the OpenLineage events of other producers. Start at {@code LineageRoutes}. */
@NullMarked
package dev.penstock.server.internal.lineage;

import org.jspecify.annotations.NullMarked;
