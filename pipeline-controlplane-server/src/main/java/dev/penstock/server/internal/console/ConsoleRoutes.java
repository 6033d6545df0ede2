package dev.penstock.server.internal.console;

import dev.penstock.runtime.internal.launch.Settings;
import dev.penstock.server.internal.web.Route;
import java.util.List;

/** The console's pages and forms. */
public final class ConsoleRoutes {
  private ConsoleRoutes() {}

  public static List<Route> all(Settings settings) {
    return List.of();
  }
}
