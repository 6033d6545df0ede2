package dev.penstock.runtime.internal.model.governance;

import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.PolicyDecision;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

public record StoredApproval(
    String id,
    Kind kind,
    String subject,
    String pipelineId,
    Optional<String> version,
    List<String> waivedChecks,
    int policyVersion,
    List<StoredPolicyDecision> rulings,
    State state,
    String requestedBy,
    Instant requestedAt,
    Optional<String> decidedBy,
    Optional<Instant> decidedAt,
    Optional<String> reason)
    implements Approval {
  @Override
  public List<PolicyDecision> decisions() {
    return List.copyOf(rulings);
  }
}
