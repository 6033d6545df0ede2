package dev.penstock.server.internal.console.format;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import java.util.Locale;

/** A state in a word, a sign and a colour, so that none of them has to do alone. */
public record StatusBadge(BadgeTone tone, String label) {
  /** Each has its colours in the style sheet. */
  public enum BadgeTone {
    GOOD("✓"),
    WARN("!"),
    STALE("~"),
    BAD("✕"),
    BUSY("›"),
    IDLE("–");

    private final String sign;

    BadgeTone(String sign) {
      this.sign = sign;
    }

    public String sign() {
      return sign;
    }

    public String style() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** For any of the store's enums, in which the same word has the same weight. */
  public static StatusBadge of(Enum<?> state) {
    BadgeTone tone =
        switch (state.name()) {
          case "SUCCEEDED",
              "PUBLISHED",
              "FRESH",
              "PASSED",
              "APPROVED",
              "ALLOWED",
              "COMPLETE",
              "LANDED" ->
              BadgeTone.GOOD;
          case "WAITING", "DEGRADED", "PARTIAL", "NEEDS_APPROVAL" -> BadgeTone.WARN;
          case "STALE" -> BadgeTone.STALE;
          case "FAILED", "BLOCKED", "VOID", "INVALID", "ERROR", "REFUSED", "LOST" -> BadgeTone.BAD;
          case "READY", "RUNNING", "PUBLISHING", "MATERIALIZING", "OPEN" -> BadgeTone.BUSY;
          default -> BadgeTone.IDLE;
        };
    return new StatusBadge(tone, DisplayText.of(state));
  }

  /** What became of its output says more than that the job worked. */
  public static StatusBadge of(RunRecord run) {
    return run.publication() == Publication.NONE ? of(run.status()) : of(run.publication());
  }

  public static StatusBadge of(Approval approval) {
    return approval.state() == Approval.State.PENDING
        ? new StatusBadge(BadgeTone.WARN, "Pending")
        : of(approval.state());
  }

  public static StatusBadge of(Materialization version) {
    if (version.publication() != Publication.PUBLISHED) {
      return of(version.publication());
    }
    return version.isCurrent()
        ? new StatusBadge(BadgeTone.GOOD, "Current")
        : new StatusBadge(BadgeTone.IDLE, "Replaced");
  }

  public static StatusBadge of(CheckResult check) {
    return check.outcome() == CheckOutcome.PASSED || check.severity() == Severity.ERROR
        ? of(check.outcome())
        : new StatusBadge(BadgeTone.WARN, DisplayText.of(check.outcome()));
  }
}
