package dev.penstock.controlplane.internal.jdbc.deployment;

import dev.penstock.controlplane.internal.calls.DeploymentCalls;
import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetOwnership;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.policy.ChangeRules;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.controlplane.internal.jdbc.scheduling.CronFirings;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.spec.DefinitionDiff;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Deployment;
import dev.penstock.runtime.store.PolicyDecision;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@link DeploymentCalls}. */
public record JdbcDeployments(StoreDatabase database) implements DeploymentCalls {
  private static final String REVISION =
      """
      INSERT INTO pipeline_deployment (pipeline_id, revision, definition_digest, folder, policy_version,
        decisions, deployed_by, deployed_at)
      VALUES (:id, :revision, :digest, :folder, :policyVersion, :decisions, :actor, :now)
      """;

  private static final String PUT_IN_FORCE =
      """
      INSERT INTO pipeline_deployed (pipeline_id, revision, next_fire_at) VALUES (:id, :revision, :nextFire)
      ON CONFLICT (pipeline_id) DO UPDATE SET revision = excluded.revision,
        next_fire_at = CASE WHEN :sameFirings THEN pipeline_deployed.next_fire_at ELSE excluded.next_fire_at END
      """;

  private static final String READ =
      "INSERT INTO pipeline_reader (asset, pipeline_id, triggered) VALUES (:asset, :id, :triggered)";

  private static final String UNSTARTED =
      """
      SELECT run_id FROM pipeline_run
      WHERE pipeline_id = :id AND ended_at IS NULL AND attempt = 0 AND due_at IS NOT NULL AND backfill_id IS NULL
      ORDER BY id
      """;

  /** What a deployment came to: the approvals that it waits for, or else what is in force. */
  private record Outcome(List<String> waiting, List<Deployment> deployed) {}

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
        .map(
            deployed ->
                DefinitionDiff.between(
                    (LoadedDefinition) deployed.definition(), (LoadedDefinition) definition))
        .orElse(List.of("it is not deployed"));
  }

  @Override
  public List<Deployment> deploy(List<Definition> definitions) {
    String subject = definitions.size() == 1 ? definitions.get(0).pipelineId() : "store";
    Outcome outcome = database.change("deploy", subject, tx -> deploy(tx, loaded(definitions)));
    if (!outcome.waiting().isEmpty()) {
      throw new PipelineException(ExitCode.WAITING, String.join("\n", outcome.waiting()));
    }
    return outcome.deployed();
  }

  @Override
  public void undeploy(String pipelineId, String reason) {
    NameRules.requireText("reason", reason);
    database.change(
        "undeploy",
        pipelineId,
        tx -> {
          DeploymentRepository.lock(tx);
          if (DeploymentRepository.history(tx, pipelineId, 1).isEmpty()) {
            throw PipelineException.invalid(
                "Cannot undeploy %s: it was never deployed here. 'pipeline deployments' shows what is."
                    .formatted(SafeText.quote(pipelineId)));
          }
          DeployedPipelines estate = new DeployedPipelines(tx);
          estate.remove(pipelineId);
          PolicyReview review = new PolicyReview(tx);
          estate.judge(pipelineId, review);
          review.throwIfRefused("undeploy " + pipelineId);
          if (tx.update("DELETE FROM pipeline_deployed WHERE pipeline_id = :id")
                  .bind("id", pipelineId)
                  .execute()
              == 1) {
            tx.update("DELETE FROM pipeline_reader WHERE pipeline_id = :id")
                .bind("id", pipelineId)
                .execute();
            AuditTrail.change(
                tx,
                "pipeline.undeployed",
                pipelineId,
                "under policy version "
                    + review.version()
                    + ": "
                    + reason
                    + StoredPolicyDecision.lines(review.rulings()));
            cancelUnstarted(tx, pipelineId);
          }
          return pipelineId;
        });
  }

  private Outcome deploy(StoreTx tx, List<LoadedDefinition> definitions) {
    DeploymentRepository.lock(tx);
    Map<LoadedDefinition, PolicyReview> reviews = review(tx, definitions);
    List<String> waiting = new ArrayList<>();
    reviews.forEach(
        (definition, review) -> {
          String id = definition.pipelineId();
          ApprovalRepository.require(
                  tx, new ApprovalRepository.ApprovalSubject(Approval.Kind.DEPLOY, id, id, tx.actor()), review)
              .ifPresent(
                  approvalId ->
                      waiting.add(
                          "Cannot deploy %s yet: policy version %s asks for an approval.%s\nDeploy again after: pipeline approvals approve %s --reason TEXT"
                              .formatted(
                                  id,
                                  review.version(),
                                  StoredPolicyDecision.lines(review.with(PolicyDecision.Outcome.NEEDS_APPROVAL)),
                                  approvalId)));
        });
    if (!waiting.isEmpty()) {
      return new Outcome(waiting, List.of());
    }
    reviews.forEach((definition, review) -> record(tx, definition, review));
    return new Outcome(
        List.of(),
        definitions.stream()
            .<Deployment>map(
                each -> DeploymentRepository.find(tx, each.pipelineId()).orElseThrow())
            .toList());
  }

  private Map<LoadedDefinition, PolicyReview> review(StoreTx tx, List<LoadedDefinition> definitions) {
    DeployedPipelines estate = new DeployedPipelines(tx);
    estate.put(definitions.stream().map(LoadedDefinition::spec).toList());
    Map<LoadedDefinition, PolicyReview> reviews = new LinkedHashMap<>();
    List<String> refusals = new ArrayList<>();
    for (LoadedDefinition definition : definitions) {
      try {
        List<String> unused = definition.validateContracts();
        AssetOwnership.reserve(tx, definition.spec(), false);
        PolicyReview review = new PolicyReview(tx).definition(definition.spec());
        estate.judge(definition.pipelineId(), review);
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

  private void record(StoreTx tx, LoadedDefinition definition, PolicyReview review) {
    PipelineSpec spec = definition.spec();
    String id = spec.pipelineId();
    String digest = DefinitionRepository.keep(tx, spec);
    Optional<StoredDeployment> before = DeploymentRepository.find(tx, id);
    // The folder counts, since workers run it there.
    if (before
        .filter(old -> DefinitionDiff.between(old.definition(), definition).isEmpty())
        .filter(old -> old.definition().folder().equals(definition.folder()))
        .isPresent()) {
      return;
    }
    AssetOwnership.reserve(tx, spec, true);
    List<StoredDeployment> last = DeploymentRepository.history(tx, id, 1);
    boolean stricter =
        last.stream()
            .anyMatch(old -> !ChangeRules.weakenings(review.rules(), spec, old.spec()).isEmpty());
    if (stricter) {
      ApprovalRepository.revokeWeakenings(tx, id, review.rulings());
    }
    int revision = last.stream().mapToInt(StoredDeployment::revision).max().orElse(0) + 1;
    tx.update(REVISION)
        .bind("id", id)
        .bind("revision", revision)
        .bind("digest", digest)
        .bind("folder", definition.folder().toString())
        .bind("policyVersion", review.version())
        .bind("decisions", JsonCodec.write(review.rulings()))
        .bind("actor", tx.actor())
        .bind("now", tx.now())
        .execute();
    tx.update(PUT_IN_FORCE)
        .bind("id", id)
        .bind("revision", revision)
        .bind(
            "nextFire",
            firings(spec)
                .flatMap(same -> spec.schedule().cron(spec.timeline()))
                .map(cron -> EpochMicros.of(cron.next(CronFirings.countFrom(tx, before, spec)))))
        .bind(
            "sameFirings",
            before.filter(old -> firings(old.spec()).equals(firings(spec))).isPresent())
        .execute();
    tx.update("DELETE FROM pipeline_reader WHERE pipeline_id = :id").bind("id", id).execute();
    spec.inputs().stream()
        .filter(input -> input.external().isEmpty())
        .forEach(
            input ->
                tx.update(READ)
                    .bind("asset", input.asset())
                    .bind("id", id)
                    .bind(
                        "triggered",
                        spec.schedule().type() == ScheduleSpec.Type.ASSET
                            && spec.output(input.asset()).isEmpty())
                    .execute());
    AuditTrail.change(
        tx,
        "pipeline.deployed",
        id,
        "revision %s, definition %s, under policy version %s"
            .formatted(revision, digest, review.version()));
  }

  private static void cancelUnstarted(StoreTx tx, String pipelineId) {
    for (String runId : tx.query(UNSTARTED).bind("id", pipelineId).mapTo(String.class).list()) {
      RunRow run = RunRepository.lock(tx, runId);
      if (run.attempt() == 0 && !run.status().isFinal()) {
        new RunTransitions(tx, run).cancel("its pipeline was undeployed");
      }
    }
  }

  /** What decides when a scheduler fires it; empty if none does. */
  private static Optional<String> firings(PipelineSpec spec) {
    return spec.schedule()
        .expression()
        .filter(cron -> spec.schedule().type() == ScheduleSpec.Type.CRON)
        .map(cron -> cron + " " + spec.timeline().zone());
  }

  private static List<LoadedDefinition> loaded(List<Definition> definitions) {
    List<LoadedDefinition> loaded = definitions.stream().map(LoadedDefinition.class::cast).toList();
    LoadedDefinition.requireDeployable(loaded);
    return loaded;
  }
}
