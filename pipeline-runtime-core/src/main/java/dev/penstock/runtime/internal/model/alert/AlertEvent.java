package dev.penstock.runtime.internal.model.alert;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.spec.AlertOccasion;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One thing that happened, of which a channel is told.
 *
 * @param subject the interval as people name it, or an asset; empty if there is neither
 * @param cause holds no text that a job wrote, since that may quote its data
 * @param next the commands to run next
 */
public record AlertEvent(
    AlertOccasion occasion,
    Instant at,
    String subject,
    Optional<Interval> interval,
    Optional<String> runId,
    Optional<String> asset,
    Optional<String> approvalId,
    String cause,
    List<String> next) {
  public AlertEvent {
    cause = SafeText.line(SafeText.shorten(SecretRedactor.PATTERNS.apply(cause), 1_000));
  }
}
