package dev.penstock.server.internal.metrics;

import dev.penstock.server.internal.web.Route;
import dev.penstock.server.internal.web.Traffic;
import java.util.List;

/** {@code /metrics}. */
public final class MetricsRoutes {
  private MetricsRoutes() {}

  public static List<Route> all(Traffic traffic) {
    return List.of();
  }
}
