package dev.penstock.runtime.internal.model.governance;

import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Deployment;
import dev.penstock.runtime.store.PolicyDecision;
import java.time.Instant;
import java.util.List;

public record StoredDeployment(
    LoadedDefinition definition,
    int revision,
    String definitionDigest,
    int policyVersion,
    List<PolicyDecision> decisions,
    String deployedBy,
    Instant deployedAt)
    implements Deployment {
  public PipelineSpec spec() {
    return definition.spec();
  }
}
