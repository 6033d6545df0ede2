package dev.penstock.runtime.internal.model;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.store.PolicyDecision;
import java.util.List;
import java.util.Optional;

/**
 * A {@link PolicyDecision}.
 *
 * @param scope names the very thing that an approval would allow; else empty text
 */
public record Ruling(
    String rule, Outcome outcome, String message, Optional<String> approvalId, String scope)
    implements PolicyDecision {
  public Ruling {
    message = Plain.shorten(message, 4_000);
  }

  public Ruling approvedBy(String approval) {
    return new Ruling(rule, Outcome.APPROVED, message, Optional.of(approval), scope);
  }

  /** One indented line for each. */
  public static String lines(List<? extends PolicyDecision> decisions) {
    return decisions.stream()
        .map(each -> "\n  " + each.rule() + ": " + Plain.line(each.message()))
        .collect(joining());
  }
}
