package dev.penstock.runtime.internal.model.governance;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.PolicyDecision;
import java.util.List;
import java.util.Optional;

/**
 * What one rule of the policy decided.
 *
 * @param scope identifies exactly what an approval would allow; empty if none is needed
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

  /** One indented line for each decision, to end a message with. */
  public static String lines(List<? extends PolicyDecision> decisions) {
    return decisions.stream()
        .map(each -> "\n  " + each.rule() + ": " + SafeText.line(each.message()))
        .collect(joining());
  }
}
