package dev.penstock.runtime.internal.spec;

import java.util.List;

/** One item of a definition's {@code notify}: a channel, and the occasions on which it is told. */
public record NotifyRule(String channel, List<AlertOccasion> when) {
  /** What an alert is sent for. */
  public enum AlertOccasion {
    FAILED,
    BLOCKED,
    DEADLINE,
    STALE,
    APPROVAL,
    RECOVERED
  }
}
