package dev.penstock.controlplane.internal.jdbc.backfill;

import dev.penstock.controlplane.internal.calls.BackfillCalls;
import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.alert.AlertSource;
import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository.ApprovalSubject;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.RunRecord;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Plans, opens, cancels and retries backfills. The same request finds the same backfill again. */
public record JdbcBackfills(StoreDatabase database) implements BackfillCalls {
  /** Whether {@link #open} would find a backfill for the request, rather than make one. */
  public boolean exists(DefaultBackfillRequest request) {
    return database.read(tx -> idOf(tx, request).isPresent());
  }

  @Override
  public Backfill plan(BackfillRequest request) {
    DefaultBackfillRequest asked = (DefaultBackfillRequest) request;
    return database.read(
        tx ->
            new BackfillPlan(
                    tx, keepingBudget(tx, asked), idOf(tx, asked).orElseGet(UniqueIds::next))
                .preview());
  }

  @Override
  public Backfill open(BackfillRequest request) {
    DefaultBackfillRequest asked = (DefaultBackfillRequest) request;
    return database.change("backfill", asked.definition().pipelineId(), tx -> open(tx, asked));
  }

  @Override
  public Optional<Backfill> find(String id) {
    return database.read(tx -> BackfillRepository.find(tx, id).map(row -> describeWhole(tx, row)));
  }

  @Override
  public ResultPage<Backfill> page(Optional<String> cursor, int limit) {
    return database.read(tx -> BackfillRepository.page(tx, cursor, limit));
  }

  @Override
  public ResultPage<RunRecord> pageOfRuns(
      String id, Set<Backfill.Standing> standings, Optional<String> cursor, int limit) {
    return database.read(
        tx -> {
          if (BackfillRepository.find(tx, id).isEmpty()) {
            throw StoredBackfill.unknown(id);
          }
          return BackfillItemRepository.runs(tx, id, standings, cursor, limit);
        });
  }

  @Override
  public Backfill cancel(String id, String reason) {
    NameRules.requireText("reason", reason);
    return database.change("cancel", id, tx -> cancel(tx, id, reason));
  }

  @Override
  public Backfill retry(String id) {
    return database.change("retry", id, tx -> retry(tx, id));
  }

  private static Backfill open(StoreTx tx, DefaultBackfillRequest request) {
    tx.lock("backfill", List.of(BackfillRules.digest(request)));
    Optional<BackfillRow> earlier =
        idOf(tx, request).map(id -> BackfillRepository.lock(tx, id)).filter(it -> !it.isStopped());
    String id = earlier.map(BackfillRow::id).orElseGet(UniqueIds::next);
    BackfillPlan plan = new BackfillPlan(tx, request, id);
    String digest = DefinitionRepository.keep(tx, plan.definition());
    if (earlier.isPresent()) {
      amend(tx, earlier.get(), keepingBudget(tx, request), digest);
      List<Interval> invalidated = plan.invalidated();
      invalidated.forEach(interval -> BackfillItemRepository.redo(tx, id, interval));
      auditRetry(tx, id, invalidated.size());
    } else {
      BackfillRepository.insert(tx, id, request, digest);
      BackfillItemRepository.insert(tx, id, plan.intervals(), plan.done());
      auditOpening(tx, id, request.terms(), plan);
    }
    BackfillRow row = BackfillRepository.lock(tx, id);
    // Once a backfill has started, each run asks for any further approval that it needs. A new
    // definition is a new request, though, so the whole backfill is reviewed again.
    boolean redefined = earlier.isPresent() && !earlier.get().definitionDigest().equals(digest);
    if (row.state() == Backfill.Status.WAITING
        || (redefined && BackfillRepository.describe(tx, row).status() == Backfill.Status.OPEN)) {
      PolicyReview review = plan.review();
      List<Interval> all = plan.intervals();
      Interval range = new Interval(all.get(0).start(), all.get(all.size() - 1).end());
      AlertSource alerts =
          new AlertSource(
              request.definition().spec(),
              Optional.of(range),
              Optional.empty(),
              Optional.of(id),
              false);
      ApprovalSubject subject =
          new ApprovalSubject(
              Approval.Kind.BACKFILL, id, row.pipelineId(), row.requestedBy(), alerts);
      Optional<String> asked =
          ApprovalRepository.require(tx, subject, review.version(), review.unapproved());
      BackfillRepository.rule(tx, id, review.version(), review.rulings(), asked);
    }
    return describeWhole(tx, BackfillRepository.lock(tx, id));
  }

  /** Repeating a command without its budget must not lift the budget. */
  private static DefaultBackfillRequest keepingBudget(StoreTx tx, DefaultBackfillRequest request) {
    Optional<BigDecimal> budget =
        request
            .terms()
            .budget()
            .or(
                () ->
                    BackfillRepository.findByRequest(tx, BackfillRules.digest(request))
                        .flatMap(row -> row.terms().budget()));
    return new DefaultBackfillRequest(request.definition(), request.terms().withBudget(budget));
  }

  private static Backfill describeWhole(StoreTx tx, BackfillRow row) {
    return BackfillOutlook.addTo(
        tx,
        BackfillRepository.describe(tx, row),
        row.id(),
        DefinitionRepository.get(tx, row.definitionDigest()));
  }

  private static void amend(
      StoreTx tx, BackfillRow row, DefaultBackfillRequest request, String digest) {
    String folder = request.definition().folder().toString();
    // Workers run a backfill whose definition is deployed, so only a deployer may replace that.
    if (!tx.caller().mayDeploy()
        && DeploymentRepository.wasDeployed(
            tx, row.pipelineId(), row.definitionDigest(), row.folder())
        && !DeploymentRepository.wasDeployed(tx, row.pipelineId(), digest, folder)) {
      if (!digest.equals(row.definitionDigest())) {
        throw PipelineException.invalid(
            "Cannot change the backfill %s: it has a deployed definition, and this is another. Deploy this one, or cancel the backfill."
                .formatted(row.id()));
      }
      folder = row.folder();
    }
    if (!digest.equals(row.definitionDigest())
        || !folder.equals(row.folder())
        || !request.terms().equals(row.terms())) {
      BackfillRepository.amend(tx, row.id(), request.terms(), digest, folder);
      String detail =
          "definition "
              + digest
              + ", parallelism "
              + request.terms().parallelism()
              + budgetOf(request.terms());
      AuditTrail.change(tx, "backfill.amended", row.id(), detail);
    }
  }

  private static Backfill cancel(StoreTx tx, String id, String reason) {
    BackfillRow row = BackfillRepository.lock(tx, id);
    if (BackfillRepository.describe(tx, row).status() == Backfill.Status.COMPLETE) {
      throw PipelineException.invalid("Cannot cancel the backfill " + id + ": it is complete.");
    }
    if (!row.isStopped()) {
      BackfillRepository.end(tx, id, Backfill.Status.CANCELLED, reason);
      ApprovalRepository.withdraw(tx, id, "the backfill was cancelled");
      BackfillRepository.unfinishedRuns(tx, id).stream()
          .map(runId -> RunRepository.lock(tx, runId))
          .filter(run -> !run.status().isFinal())
          .forEach(run -> new RunTransitions(tx, run).cancel(reason));
    }
    return BackfillRepository.describe(tx, BackfillRepository.lock(tx, id));
  }

  private static Backfill retry(StoreTx tx, String id) {
    BackfillRow row = BackfillRepository.lock(tx, id);
    if (row.isStopped()) {
      throw PipelineException.invalid(
          "Cannot retry the backfill %s: it is %s. Ask for it anew; what is published is skipped."
              .formatted(id, row.state()));
    }
    auditRetry(tx, id, BackfillItemRepository.retryFailed(tx, id));
    return BackfillRepository.describe(tx, row);
  }

  private static Optional<String> idOf(StoreTx tx, DefaultBackfillRequest request) {
    return BackfillRepository.findByRequest(tx, BackfillRules.digest(request)).map(BackfillRow::id);
  }

  private static void auditOpening(
      StoreTx tx, String id, DefaultBackfillRequest.BackfillTerms terms, BackfillPlan plan) {
    String range = plan.definition().pipelineId() + " from " + terms.from() + " to " + terms.to();
    String size = SafeText.count(plan.intervals().size(), "interval");
    String detail = range + ", " + size + ", under policy version " + plan.review().version();
    String why = terms.reprocess().map(reason -> ": " + reason).orElse("");
    AuditTrail.change(tx, "backfill.opened", id, detail + budgetOf(terms) + why);
  }

  private static String budgetOf(DefaultBackfillRequest.BackfillTerms terms) {
    return terms.budget().map(amount -> ", budget " + amount).orElse("");
  }

  private static void auditRetry(StoreTx tx, String id, int intervals) {
    if (intervals > 0) {
      AuditTrail.change(tx, "backfill.retried", id, SafeText.count(intervals, "interval"));
    }
  }
}
