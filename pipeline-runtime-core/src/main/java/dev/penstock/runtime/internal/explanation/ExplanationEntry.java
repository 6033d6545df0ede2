package dev.penstock.runtime.internal.explanation;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.asset.SlotScoped;
import dev.penstock.runtime.internal.model.asset.StoredNotice;
import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Explanation;
import dev.penstock.runtime.store.Notice;
import dev.penstock.runtime.store.Publication;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One version in an explanation, with the evidence for it.
 *
 * @param earlier the versions that it superseded
 * @param pruned the version at which that chain ends, if its record is gone
 * @param tries the versions of its partition that the gate withheld
 */
public record ExplanationEntry(
    VersionFacts facts,
    Optional<ProducingRun> run,
    List<ExplanationEntry> earlier,
    Optional<String> pruned,
    List<ExplanationEntry> tries)
    implements Explanation.Entry, SlotScoped {
  /** A version as it stood at the time that is explained. */
  public record VersionFacts(
      AssetSlot slot,
      String version,
      Publication publication,
      String storageRef,
      boolean fenced,
      Optional<Long> recordCount,
      GateVerdict verdict,
      Optional<String> adoptedFrom,
      Optional<String> supersedes,
      Instant createdAt,
      Optional<Instant> publishedAt,
      Optional<Instant> replacedAt,
      Optional<StoredNotice> invalidation,
      Optional<RetentionDeletion> deletion) {
    /** The facts of a stream's version, whose rows are added to and never replaced. */
    public VersionFacts unreplaced() {
      return new VersionFacts(
          slot,
          version,
          publication,
          storageRef,
          fenced,
          recordCount,
          verdict,
          adoptedFrom,
          supersedes,
          createdAt,
          publishedAt,
          Optional.empty(),
          invalidation,
          deletion);
    }
  }

  /** Who wanted a run, and why. */
  public record RequestFacts(
      Reason reason,
      String why,
      String by,
      Optional<Interval> interval,
      Map<String, String> parameters,
      Optional<String> parentRunId,
      boolean parentPruned,
      Optional<String> backfillId) {}

  /** The run that made a version, with the worker of its last attempt. */
  public record ProducingRun(
      String runId,
      String pipelineId,
      Optional<String> pipelineVersion,
      String definitionDigest,
      RequestFacts request,
      Optional<WorkerIdentity> worker,
      int policyVersion,
      List<StoredPolicyDecision> rulings,
      List<StoredApproval> approvals) {}

  @Override
  public AssetSlot slot() {
    return facts.slot();
  }

  @Override
  public String version() {
    return facts.version();
  }

  @Override
  public Publication publication() {
    return facts.publication();
  }

  @Override
  public Optional<String> runId() {
    return run.map(ProducingRun::runId);
  }

  @Override
  public List<CheckResult> checks() {
    return List.copyOf(facts.verdict().checks());
  }

  @Override
  public List<Approval> approvals() {
    return List.copyOf(run.map(ProducingRun::approvals).orElse(List.of()));
  }

  @Override
  public Optional<Notice> invalidation() {
    return facts.invalidation().map(Notice.class::cast);
  }

  @Override
  public boolean isDeleted() {
    return facts.deletion().isPresent();
  }

  @Override
  public Optional<Instant> deletedAt() {
    return facts.deletion().flatMap(RetentionDeletion::at);
  }

  @Override
  public List<Explanation.Entry> superseded() {
    return List.copyOf(earlier);
  }

  @Override
  public List<Explanation.Entry> withheld() {
    return List.copyOf(tries);
  }
}
