package dev.penstock.server.internal.console;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import java.util.Locale;

/** A state in a word, a sign and a colour, so that none of them has to do alone. */
public record Badge(Tone tone, String label) {
  /** Each has its colours in the style sheet. */
  public enum Tone {
    GOOD("✓"),
    WARN("!"),
    STALE("~"),
    BAD("✕"),
    BUSY("›"),
    IDLE("–");

    private final String sign;

    Tone(String sign) {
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
  public static Badge of(Enum<?> state) {
    Tone tone =
        switch (state.name()) {
          case "SUCCEEDED",
              "PUBLISHED",
              "FRESH",
              "PASSED",
              "APPROVED",
              "ALLOWED",
              "COMPLETE",
              "LANDED" ->
              Tone.GOOD;
          case "WAITING", "DEGRADED", "PARTIAL", "NEEDS_APPROVAL" -> Tone.WARN;
          case "STALE" -> Tone.STALE;
          case "FAILED", "BLOCKED", "VOID", "INVALID", "ERROR", "REFUSED", "LOST" -> Tone.BAD;
          case "READY", "RUNNING", "PUBLISHING", "MATERIALIZING", "OPEN" -> Tone.BUSY;
          default -> Tone.IDLE;
        };
    return new Badge(tone, Words.of(state));
  }

  /** What became of its output says more than that the job worked. */
  public static Badge of(RunRecord run) {
    return run.publication() == Publication.NONE ? of(run.status()) : of(run.publication());
  }

  public static Badge of(Approval approval) {
    return approval.state() == Approval.State.PENDING
        ? new Badge(Tone.WARN, "Pending")
        : of(approval.state());
  }

  public static Badge of(Materialization version) {
    if (version.publication() != Publication.PUBLISHED) {
      return of(version.publication());
    }
    return version.isCurrent() ? new Badge(Tone.GOOD, "Current") : new Badge(Tone.IDLE, "Replaced");
  }

  public static Badge of(CheckResult check) {
    return check.outcome() == CheckOutcome.PASSED || check.severity() == Severity.ERROR
        ? of(check.outcome())
        : new Badge(Tone.WARN, Words.of(check.outcome()));
  }
}
