package dev.penstock.controlplane.internal.jdbc.deployment;

import dev.penstock.controlplane.internal.calls.DeploymentCalls;
import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.alert.AlertSource;
import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository.ApprovalSubject;
import dev.penstock.controlplane.internal.jdbc.asset.AssetOwnership;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.overdue.OverdueWatch;
import dev.penstock.controlplane.internal.jdbc.policy.ChangeRules;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRepository;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRule;
import dev.penstock.controlplane.internal.jdbc.policy.PoolNames;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.controlplane.internal.jdbc.scheduling.ScheduleRepository;
import dev.penstock.controlplane.internal.jdbc.scheduling.ScheduleRules;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.spec.AlertOccasion;
import dev.penstock.runtime.internal.spec.DefinitionDiff;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.NotifyRule;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Deployment;
import dev.penstock.runtime.store.PolicyDecision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Validates, deploys and undeploys pipelines. A deployment of several is all or nothing. */
public record JdbcDeployments(StoreDatabase database) implements DeploymentCalls {
  /** What is now in force, or else a message for each approval that the deployment waits for. */
  private record DeployResult(List<String> waiting, List<Deployment> deployed) {}

  @Override
  public ResultPage<Deployment> page(Optional<String> cursor, int limit) {
    return database.read(tx -> DeploymentRepository.page(tx, cursor, limit));
  }

  @Override
  public Optional<Deployment> find(String pipelineId) {
    return database.read(
        tx -> DeploymentRepository.find(tx, pipelineId).map(Deployment.class::cast));
  }

  @Override
  public List<Deployment> history(String pipelineId, int limit) {
    return database.read(tx -> List.copyOf(DeploymentRepository.history(tx, pipelineId, limit)));
  }

  @Override
  public List<PolicyDecision> validate(List<Definition> definitions) {
    return database.read(
        tx ->
            review(tx, loaded(definitions)).values().stream()
                .<PolicyDecision>flatMap(review -> review.rulings().stream())
                .toList());
  }

  @Override
  public List<String> diff(Definition definition) {
    return find(definition.pipelineId())
        .map(deployed -> (LoadedDefinition) deployed.definition())
        .map(deployed -> DefinitionDiff.between(deployed, (LoadedDefinition) definition))
        .orElse(List.of("it is not deployed"));
  }

  @Override
  public List<Deployment> deploy(List<Definition> definitions) {
    String subject = definitions.size() == 1 ? definitions.get(0).pipelineId() : "store";
    // A wait is thrown only after the commit, so that the requests for approval are kept.
    DeployResult result = database.change("deploy", subject, tx -> deploy(tx, loaded(definitions)));
    if (!result.waiting().isEmpty()) {
      throw new PipelineException(ExitCode.WAITING, String.join("\n", result.waiting()));
    }
    return result.deployed();
  }

  @Override
  public void undeploy(String pipelineId, String reason) {
    NameRules.requireText("reason", reason);
    database.change("undeploy", pipelineId, tx -> undeploy(tx, pipelineId, reason));
  }

  private static boolean undeploy(StoreTx tx, String pipelineId, String reason) {
    DeploymentRepository.lock(tx);
    if (DeploymentRepository.history(tx, pipelineId, 1).isEmpty()) {
      throw PipelineException.invalid(
          "Cannot undeploy %s: it was never deployed here. 'pipeline deployments' shows what is."
              .formatted(SafeText.quote(pipelineId)));
    }
    DeployedPipelines pipelines = deployed(tx);
    pipelines.remove(pipelineId);
    PolicyReview review = PolicyRepository.review(tx);
    pipelines.reviewDeprecations(pipelineId, review);
    review.throwIfRefused("undeploy " + pipelineId);
    if (!RevisionRepository.undeploy(tx, pipelineId)) {
      return false;
    }
    String rulings = StoredPolicyDecision.lines(review.rulings());
    String detail = "under policy version " + review.version() + ": " + reason + rulings;
    AuditTrail.change(tx, "pipeline.undeployed", pipelineId, detail);
    for (String runId : RevisionRepository.unstartedRuns(tx, pipelineId)) {
      RunRow run = RunRepository.lock(tx, runId);
      if (run.attempt() == 0 && !run.status().isFinal()) {
        new RunTransitions(tx, run).cancel("its pipeline was undeployed");
      }
    }
    return true;
  }

  private static DeployResult deploy(StoreTx tx, List<LoadedDefinition> definitions) {
    DeploymentRepository.lock(tx);
    Map<LoadedDefinition, PolicyReview> reviews = review(tx, definitions);
    List<String> waiting = new ArrayList<>();
    reviews.forEach((each, review) -> askApproval(tx, each.spec(), review).ifPresent(waiting::add));
    List<Deployment> deployed = new ArrayList<>();
    if (waiting.isEmpty()) {
      reviews.forEach((definition, review) -> deployed.add(putInForce(tx, definition, review)));
    }
    return new DeployResult(waiting, List.copyOf(deployed));
  }

  /** Asks for the approval that a review needs, if any, and returns the message about it. */
  private static Optional<String> askApproval(StoreTx tx, PipelineSpec spec, PolicyReview review) {
    String id = spec.pipelineId();
    // Those who hear of approvals now must also hear of a change that would stop telling them.
    PipelineSpec telling =
        DeploymentRepository.find(tx, id)
            .map(StoredDeployment::spec)
            .filter(old -> !NotifyRule.channels(old, AlertOccasion.APPROVAL).isEmpty())
            .orElse(spec);
    ApprovalSubject subject =
        new ApprovalSubject(Approval.Kind.DEPLOY, id, id, tx.actor(), AlertSource.of(telling));
    String asked = StoredPolicyDecision.lines(review.unapproved());
    return ApprovalRepository.require(tx, subject, review.version(), review.unapproved())
        .map(
            approvalId ->
                "Cannot deploy %s yet: policy version %s asks for an approval.%s\nDeploy again after: pipeline approvals approve %s --reason TEXT"
                    .formatted(id, review.version(), asked, approvalId));
  }

  private static Map<LoadedDefinition, PolicyReview> review(
      StoreTx tx, List<LoadedDefinition> definitions) {
    DeployedPipelines pipelines = deployed(tx);
    pipelines.put(definitions.stream().map(LoadedDefinition::spec).toList());
    Map<LoadedDefinition, PolicyReview> reviews = new LinkedHashMap<>();
    List<String> refusals = new ArrayList<>();
    for (LoadedDefinition definition : definitions) {
      try {
        List<String> unused = definition.validateContracts();
        AssetOwnership.reserve(tx, definition.spec(), false);
        PolicyReview review = PolicyRepository.review(tx).definition(definition.spec());
        PoolNames.requireKnown(review.rules(), definition.spec(), "deploy");
        pipelines.reviewDeprecations(definition.pipelineId(), review);
        reviews.put(definition, review.throwIfRefused("deploy " + definition.pipelineId()));
      } catch (PipelineException e) {
        refusals.add(String.valueOf(e.getMessage()));
      }
    }
    if (!refusals.isEmpty()) {
      throw PipelineException.invalid(String.join("\n", refusals));
    }
    return reviews;
  }

  /** Makes a new revision, unless the same definition is in force from the same folder. */
  private static Deployment putInForce(
      StoreTx tx, LoadedDefinition definition, PolicyReview review) {
    PipelineSpec spec = definition.spec();
    String id = spec.pipelineId();
    String digest = DefinitionRepository.keep(tx, spec);
    Optional<StoredDeployment> before = DeploymentRepository.find(tx, id);
    // The folder counts, since workers run the pipeline there.
    if (before.isPresent()
        && DefinitionDiff.between(before.get().definition(), definition).isEmpty()
        && before.get().definition().folder().equals(definition.folder())) {
      return before.get();
    }
    AssetOwnership.reserve(tx, spec, true);
    int number = 1;
    for (StoredDeployment last : DeploymentRepository.history(tx, id, 1)) {
      number = last.revision() + 1;
      // Once a pipeline has become stricter, weakening it again needs a new approval.
      if (!ChangeRules.weakenings(review.rules(), spec, last.spec()).isEmpty()) {
        ApprovalRepository.revoke(tx, id, PolicyRule.WEAKENING.key(), review.rulings());
      }
    }
    Optional<Instant> pending = ScheduleRepository.lockNextFiring(tx, id);
    Instant now = EpochMicros.toInstant(tx.now());
    List<PolicyDecision> rulings = List.copyOf(review.rulings());
    RevisionRepository.insert(
        tx,
        new StoredDeployment(
            definition, number, digest, review.version(), rulings, tx.actor(), now),
        ScheduleRules.nextFiring(before.map(StoredDeployment::spec), pending, spec, now));
    OverdueWatch.deployed(tx, before.map(StoredDeployment::spec), spec);
    String detail =
        "revision %s, definition %s, under policy version %s"
            .formatted(number, digest, review.version());
    AuditTrail.change(tx, "pipeline.deployed", id, detail);
    return DeploymentRepository.find(tx, id).orElseThrow();
  }

  private static DeployedPipelines deployed(StoreTx tx) {
    return new DeployedPipelines(
        DeploymentRepository.all(tx).stream().map(StoredDeployment::spec).toList());
  }

  private static List<LoadedDefinition> loaded(List<Definition> definitions) {
    List<LoadedDefinition> loaded = definitions.stream().map(LoadedDefinition.class::cast).toList();
    LoadedDefinition.requireDeployable(loaded);
    return loaded;
  }
}
