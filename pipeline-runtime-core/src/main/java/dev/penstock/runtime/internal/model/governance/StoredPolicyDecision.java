package dev.penstock.runtime.internal.model.governance;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.PolicyDecision;
import java.util.List;
import java.util.Optional;

/**
 * A {@link PolicyDecision}.
 *
 * @param scope names the very thing that an approval would allow; else empty text
 */
public record StoredPolicyDecision(
    String rule, Outcome outcome, String message, Optional<String> approvalId, String scope)
    implements PolicyDecision {
  public StoredPolicyDecision {
    message = SafeText.shorten(message, 4_000);
  }

  public StoredPolicyDecision approvedBy(String approval) {
    return new StoredPolicyDecision(rule, Outcome.APPROVED, message, Optional.of(approval), scope);
  }

  /** One indented line for each. */
  public static String lines(List<? extends PolicyDecision> decisions) {
    return decisions.stream()
        .map(each -> "\n  " + each.rule() + ": " + SafeText.line(each.message()))
        .collect(joining());
  }
}
