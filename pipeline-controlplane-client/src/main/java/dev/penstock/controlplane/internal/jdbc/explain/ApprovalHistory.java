package dev.penstock.controlplane.internal.jdbc.explain;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.store.Approval;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Winds the approvals of one run back to how they stood at a given time. */
record ApprovalHistory(List<StoredApproval> approvals, Instant until) {
  /** Approving a blocked run holds it against the policy of that later time, which this undoes. */
  int policyVersion(int current) {
    return approvals.stream()
        .filter(each -> each.kind() == Approval.Kind.PUBLISH && isDecidedLater(each))
        .map(StoredApproval::policyVersion)
        .findFirst()
        .orElse(current);
  }

  /** Leaves out the rulings that a later approval brought. */
  List<StoredPolicyDecision> rulings(List<StoredPolicyDecision> current) {
    Set<String> later =
        approvals.stream().filter(this::isDecidedLater).map(StoredApproval::id).collect(toSet());
    return current.stream()
        .filter(ruling -> ruling.approvalId().filter(later::contains).isEmpty())
        .toList();
  }

  /** An approval that was asked for something other than the run counts only once it is decided. */
  List<StoredApproval> shownFor(String runId) {
    return approvals.stream()
        .filter(each -> !each.requestedAt().isAfter(until))
        .filter(each -> each.subject().equals(runId) || !isDecidedLater(each))
        .map(each -> isDecidedLater(each) ? pending(each) : each)
        .toList();
  }

  private boolean isDecidedLater(StoredApproval approval) {
    return approval.decidedAt().filter(until::isBefore).isPresent();
  }

  private static StoredApproval pending(StoredApproval decided) {
    return new StoredApproval(
        decided.id(),
        decided.kind(),
        decided.subject(),
        decided.pipelineId(),
        decided.version(),
        decided.waivedChecks(),
        decided.policyVersion(),
        decided.rulings(),
        Approval.State.PENDING,
        decided.requestedBy(),
        decided.requestedAt(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }
}
