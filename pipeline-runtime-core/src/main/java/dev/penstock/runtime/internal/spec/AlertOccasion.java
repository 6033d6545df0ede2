package dev.penstock.runtime.internal.spec;

import java.util.Locale;

/** What an alert is sent for. A message about several occasions is filed under the first. */
public enum AlertOccasion {
  FAILED,
  BLOCKED,
  DEADLINE,
  STALE,
  APPROVAL,
  RECOVERED;

  /** The spelling of definitions and messages. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
