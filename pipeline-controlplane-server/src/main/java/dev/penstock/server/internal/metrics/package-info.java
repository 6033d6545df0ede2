/** The metrics that Prometheus scrapes. Start at {@code MetricsRoutes}. */
@NullMarked
package dev.penstock.server.internal.metrics;

import org.jspecify.annotations.NullMarked;
