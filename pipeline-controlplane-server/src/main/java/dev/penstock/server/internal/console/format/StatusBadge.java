package dev.penstock.server.internal.console.format;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.model.cost.BackfillCost;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import java.util.Locale;

/** Shows a state as a word, a sign and a colour, so that nobody depends on colour alone. */
public record StatusBadge(BadgeTone tone, String label) {
  public static final StatusBadge PAUSED = new StatusBadge(BadgeTone.WARN, "Paused");

  /** Each tone has its colours in the style sheet. */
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

  /** Takes any of the store's enums, since a constant's name has the same tone in all of them. */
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
              "LANDED",
              "HEALTHY" ->
              BadgeTone.GOOD;
          case "WAITING", "DEGRADED", "PARTIAL", "NEEDS_APPROVAL", "LAGGING" -> BadgeTone.WARN;
          case "STALE" -> BadgeTone.STALE;
          case "FAILED",
              "BLOCKED",
              "VOID",
              "INVALID",
              "ERROR",
              "REFUSED",
              "LOST",
              "DOWN",
              "STALLED" ->
              BadgeTone.BAD;
          case "READY", "RUNNING", "PUBLISHING", "MATERIALIZING", "OPEN" -> BadgeTone.BUSY;
          default -> BadgeTone.IDLE;
        };
    return new StatusBadge(tone, DisplayText.of(state));
  }

  /** Prefers the run's publication to its status, since a blocked run has also succeeded. */
  public static StatusBadge of(RunRecord run) {
    return of(run.status(), run.publication());
  }

  public static StatusBadge of(RunStatus status, Publication publication) {
    return publication == Publication.NONE ? of(status) : of(publication);
  }

  /** The store calls a backfill complete once its intervals have ended, in whichever way. */
  public static StatusBadge of(Backfill backfill) {
    StoredBackfill stored = (StoredBackfill) backfill;
    if (stored.isHeld()) {
      return stored.cost().filter(BackfillCost::atBudget).isPresent()
          ? new StatusBadge(BadgeTone.WARN, "At its budget")
          : PAUSED;
    }
    int unpublished = StoredBackfill.unpublished(backfill);
    return backfill.status() == Backfill.Status.COMPLETE && unpublished > 0
        ? new StatusBadge(BadgeTone.BAD, DisplayText.number(unpublished) + " not published")
        : of(backfill.status());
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
