package dev.penstock.runtime.internal.spec;

import java.util.Locale;

/** What an alert is sent for. A message about several occasions is filed under the first. */
public enum AlertOccasion {
  FAILED,
  BLOCKED,
  DOWN,
  STALLED,
  LAGGING,
  DEADLINE,
  STALE,
  APPROVAL,
  RECOVERED;

  /** The spelling of definitions and messages. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether it is a stream's health, which a batch pipeline does not have. */
  public boolean isHealth() {
    return this == DOWN || this == STALLED || this == LAGGING;
  }
}
