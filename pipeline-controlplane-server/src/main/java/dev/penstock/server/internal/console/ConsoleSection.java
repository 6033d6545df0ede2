package dev.penstock.server.internal.console;

import java.util.Locale;

/** The entries of the console's menu, in order, each with the SVG path of its icon. */
public enum ConsoleSection {
  ATTENTION("M6 16v-5a6 6 0 0 1 12 0v5l2 2H4zM10 21h4"),
  PIPELINES("M3 7h6l6 10h6M15 7h6M3 17h6"),
  RUNS("M7 4l13 8-13 8z"),
  STREAMS("M3 8c3-4 6 4 9 0s6 4 9 0M3 16c3-4 6 4 9 0s6 4 9 0"),
  ASSETS("M4 5h16v14H4zM4 10h16M10 10v9"),
  GRAPH("M3 9h6v6H3zM15 3h6v6h-6zM15 15h6v6h-6zM9 12h3M15 6h-3v12h3"),
  BACKFILLS("M4 4v5h5M4.5 9A8 8 0 1 1 4 13M12 8v4l3 2"),
  APPROVALS("M12 3l8 3v6c0 4-3 8-8 9-5-1-8-5-8-9V6zM9 12l2 2 4-4"),
  POOLS("M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 17h6M17 14v6"),
  COST("M4 20h16M7 20v-6M12 20V5M17 20v-10"),
  AUDIT("M6 3h12v18H6zM9 8h6M9 12h6M9 16h3");

  private final String icon;

  ConsoleSection(String icon) {
    this.icon = icon;
  }

  public String icon() {
    return icon;
  }

  public String path() {
    return this == ATTENTION ? "/" : "/" + name().toLowerCase(Locale.ROOT);
  }
}
