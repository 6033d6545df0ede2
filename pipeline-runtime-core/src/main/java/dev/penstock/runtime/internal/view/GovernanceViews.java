package dev.penstock.runtime.internal.view;

import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest.BackfillTerms;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Deployment;
import dev.penstock.runtime.store.Policy;
import dev.penstock.runtime.store.PolicyDecision;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The public JSON of policy, approvals, deployments and backfills, as in {@link RunViews}. */
public final class GovernanceViews {
  private GovernanceViews() {}

  public static List<JsonObject> decisions(List<PolicyDecision> decisions) {
    return decisions.stream()
        .map(
            decision ->
                new JsonObject()
                    .with("rule", decision.rule())
                    .with("outcome", decision.outcome())
                    .with("message", decision.message())
                    .with("approvalId", decision.approvalId()))
        .toList();
  }

  public static JsonObject policy(Policy policy) {
    return new JsonObject()
        .with("version", policy.version())
        .with("yaml", policy.yaml())
        .with("reason", policy.reason())
        .with("appliedBy", policy.appliedBy())
        .with("appliedAt", policy.appliedAt());
  }

  public static JsonObject approval(Approval approval) {
    return new JsonObject()
        .with("approvalId", approval.id())
        .with("kind", approval.kind())
        .with("subject", approval.subject())
        .with("pipelineId", approval.pipelineId())
        .with("state", approval.state())
        .with("version", approval.version())
        .with("waivedChecks", approval.waivedChecks())
        .with("policyVersion", approval.policyVersion())
        .with("decisions", decisions(approval.decisions()))
        .with("requestedBy", approval.requestedBy())
        .with("requestedAt", approval.requestedAt())
        .with("decidedBy", approval.decidedBy())
        .with("decidedAt", approval.decidedAt())
        .with("reason", approval.reason());
  }

  public static JsonObject deployment(Deployment deployment) {
    LoadedDefinition definition = (LoadedDefinition) deployment.definition();
    return new JsonObject()
        .with("pipelineId", definition.pipelineId())
        .with("revision", deployment.revision())
        .with("pipelineVersion", definition.spec().version())
        .with("owner", definition.owner())
        .with("definitionDigest", deployment.definitionDigest())
        .with("folder", definition.folder().toString())
        .with("policyVersion", deployment.policyVersion())
        .with("decisions", decisions(deployment.decisions()))
        .with("deployedBy", deployment.deployedBy())
        .with("deployedAt", deployment.deployedAt());
  }

  public static JsonObject backfill(Backfill backfill) {
    BackfillTerms terms = ((StoredBackfill) backfill).terms();
    JsonObject counts = new JsonObject();
    for (Backfill.Standing standing : Backfill.Standing.values()) {
      counts.with(standing.name().toLowerCase(Locale.ROOT), backfill.count(standing));
    }
    return new JsonObject()
        .with("backfillId", Optional.of(backfill.id()).filter(id -> !id.isEmpty()))
        .with("pipelineId", backfill.pipelineId())
        .with("status", backfill.status())
        .with("from", backfill.from())
        .with("to", backfill.to())
        .with("total", backfill.total())
        .with("counts", counts)
        .with("parameters", terms.parameters())
        .with("parallelism", terms.parallelism())
        .with("reprocess", terms.reprocess())
        .with("isolated", terms.isolate())
        .with("triggerDownstream", terms.triggerDownstream())
        .with("budget", terms.budget())
        .with("cost", ((StoredBackfill) backfill).cost().map(CostViews::backfill))
        .with("waitingFor", ((StoredBackfill) backfill).waitingFor())
        .with("outputs", backfill.outputs())
        .with("missingInputs", backfill.missingInputs())
        .with("policyVersion", backfill.policyVersion())
        .with("decisions", decisions(backfill.decisions()))
        .with("approvalId", backfill.approvalId())
        .with("requestedBy", backfill.requestedBy())
        .with("openedAt", backfill.openedAt());
  }
}
