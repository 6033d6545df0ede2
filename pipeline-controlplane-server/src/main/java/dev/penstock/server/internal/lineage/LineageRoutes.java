package dev.penstock.server.internal.lineage;

import dev.penstock.server.internal.web.Route;
import java.util.List;

/** Where other producers send their events. */
public final class LineageRoutes {
  private LineageRoutes() {}

  public static List<Route> all() {
    return List.of();
  }
}
