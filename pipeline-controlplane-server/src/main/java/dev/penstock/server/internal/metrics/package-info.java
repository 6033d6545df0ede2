/** What Prometheus scrapes. */
@NullMarked
package dev.penstock.server.internal.metrics;

import org.jspecify.annotations.NullMarked;
