package dev.penstock.server.internal.rest;

import dev.penstock.runtime.internal.launch.Settings;
import dev.penstock.server.internal.web.Route;
import java.util.List;

/** The routes under {@code /api/v1} that people and other programs call. */
public final class RestRoutes {
  private RestRoutes() {}

  public static List<Route> all(Settings settings) {
    return List.of();
  }
}
