package dev.penstock.runtime.internal.model;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Explanation;
import dev.penstock.runtime.store.Notice;
import dev.penstock.runtime.store.Publication;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An {@link Explanation.Entry}.
 *
 * @param earlier what it superseded
 * @param pruned the version at which that chain ends, if its record is gone
 * @param tries what was withheld
 */
public record Evidence(
    Facts facts,
    Optional<Making> run,
    List<Evidence> earlier,
    Optional<String> pruned,
    List<Evidence> tries)
    implements Explanation.Entry {
  /** A version as it stood at the time that is explained. */
  public record Facts(
      Slot slot,
      String version,
      Publication publication,
      String storageRef,
      boolean fenced,
      Optional<Long> recordCount,
      Verdict verdict,
      Optional<String> adoptedFrom,
      Optional<String> supersedes,
      Instant createdAt,
      Optional<Instant> publishedAt,
      Optional<Instant> replacedAt,
      Optional<StoredNotice> invalidation,
      Optional<Deletion> deletion) {}

  /** Who wanted a run, and why. */
  public record Request(
      Reason reason,
      String why,
      String by,
      Optional<Interval> interval,
      Map<String, String> parameters,
      Optional<String> parentRunId,
      boolean parentPruned,
      Optional<String> backfillId) {}

  /** The run that made a version, with the worker of its last attempt. */
  public record Making(
      String runId,
      String pipelineId,
      Optional<String> pipelineVersion,
      String definitionDigest,
      Request request,
      Optional<Worker> worker,
      int policyVersion,
      List<Ruling> rulings,
      List<StoredApproval> approvals) {}

  @Override
  public String asset() {
    return facts.slot().asset();
  }

  @Override
  public Optional<Partition> partition() {
    return facts.slot().partition();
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
    return run.map(Making::runId);
  }

  @Override
  public List<CheckResult> checks() {
    return List.copyOf(facts.verdict().checks());
  }

  @Override
  public List<Approval> approvals() {
    return List.copyOf(run.map(Making::approvals).orElse(List.of()));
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
    return facts.deletion().flatMap(Deletion::at);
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
