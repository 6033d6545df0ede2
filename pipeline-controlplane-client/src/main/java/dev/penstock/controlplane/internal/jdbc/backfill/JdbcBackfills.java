package dev.penstock.controlplane.internal.jdbc.backfill;

import static java.util.stream.Collectors.joining;

import dev.penstock.controlplane.internal.calls.BackfillCalls;
import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.RunRecord;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;

/** {@link BackfillCalls}. */
public record JdbcBackfills(StoreDatabase database) implements BackfillCalls {
  private static final String NEWEST =
      "SELECT * FROM pipeline_backfill WHERE id < :cursor AND {scope pipeline_id} ORDER BY id DESC LIMIT :limit";
  private static final String SAME_REQUEST =
      "SELECT * FROM pipeline_backfill WHERE request_digest = :digest ORDER BY id DESC LIMIT 1";

  private static final String OPEN =
      """
      INSERT INTO pipeline_backfill (backfill_id, pipeline_id, request_digest, request, definition_digest,
        folder, state, policy_version, decisions, requested_by, opened_at)
      VALUES (:id, :pipelineId, :requestDigest, :request, :digest, :folder, 'WAITING', 0, '[]', :actor, :now)
      """;

  private static final String ITEM =
      "INSERT INTO pipeline_backfill_item (backfill_id, interval_start, interval_end) VALUES (:id, :start, :end)";

  private static final String AMEND =
      "UPDATE pipeline_backfill SET request = :request, definition_digest = :digest, folder = :folder WHERE backfill_id = :id";

  private static final String UNFINISHED =
      "SELECT run_id FROM pipeline_run WHERE ended_at IS NULL AND backfill_id = :id ORDER BY id";

  private static final String RETRY =
      """
      UPDATE pipeline_backfill_item SET run_id = NULL, retried = TRUE
      WHERE backfill_id = :id AND interval_start IN (
        SELECT interval_start FROM %s WHERE standing IN ('FAILED', 'BLOCKED', 'CANCELLED'))
      """
          .formatted(BackfillRow.STANDINGS);

  private static final String REDO =
"""
UPDATE pipeline_backfill_item SET run_id = NULL, skipped = FALSE, retried = TRUE
WHERE backfill_id = :id AND interval_start = :start
""";

  private static final String RUNS =
      """
      SELECT r.* FROM %s JOIN pipeline_run r ON r.run_id = item.run_id
      WHERE :standings LIKE '%%,' || item.standing || ',%%' AND item.interval_start > :cursor
      ORDER BY item.interval_start LIMIT :limit
      """
          .formatted(BackfillRow.STANDINGS);

  @Override
  public Backfill plan(BackfillRequest request) {
    DefaultBackfillRequest campaign = (DefaultBackfillRequest) request;
    return database.read(
        tx ->
            new BackfillPlan(
                    tx,
                    campaign,
                    same(tx, campaign).map(BackfillRow::id).orElseGet(UniqueIds::next))
                .preview());
  }

  @Override
  public Backfill open(BackfillRequest request) {
    DefaultBackfillRequest campaign = (DefaultBackfillRequest) request;
    return database.change(
        "backfill",
        campaign.definition().pipelineId(),
        tx -> {
          tx.lock("backfill", List.of(digest(campaign)));
          Optional<BackfillRow> earlier =
              same(tx, campaign)
                  .map(found -> BackfillRow.lock(tx, found.id()))
                  .filter(found -> !found.isStopped());
          String id = earlier.map(BackfillRow::id).orElseGet(UniqueIds::next);
          BackfillPlan plan = new BackfillPlan(tx, campaign, id);
          if (earlier.isPresent()) {
            amend(tx, earlier.get(), campaign, plan);
            redo(tx, id, plan.undone());
          } else {
            insert(tx, id, campaign, plan);
          }
          BackfillRow row = BackfillRow.lock(tx, id);
          // Once it has started, whatever more needs an approval is asked for by the run that meets
          // it.
          // Another definition is another request, though.
          boolean redefined =
              earlier
                  .filter(old -> !old.definitionDigest().equals(row.definitionDigest()))
                  .isPresent();
          if (row.state() == Backfill.Status.WAITING
              || (redefined && row.complete(tx).status() == Backfill.Status.OPEN)) {
            PolicyReview review = plan.review();
            Optional<String> asked =
                ApprovalRepository.require(
                    tx,
                    new ApprovalRepository.ApprovalSubject(
                        Approval.Kind.BACKFILL, id, row.pipelineId(), row.requestedBy()),
                    review);
            row.rule(
                tx,
                asked.isPresent() ? Backfill.Status.WAITING : Backfill.Status.OPEN,
                review.version(),
                review.rulings(),
                asked);
          }
          return BackfillRow.lock(tx, id).complete(tx);
        });
  }

  @Override
  public Optional<Backfill> find(String id) {
    return database.read(tx -> BackfillRow.find(tx, id).map(row -> row.complete(tx)));
  }

  @Override
  public ResultPage<Backfill> page(Optional<String> cursor, int limit) {
    return database.read(
        tx ->
            PagedQuery.newest(
                tx.query(NEWEST),
                cursor,
                limit,
                (row, context) -> BackfillRow.read(row).complete(tx)));
  }

  @Override
  public ResultPage<RunRecord> pageOfRuns(
      String id, Set<Backfill.Standing> standings, Optional<String> cursor, int limit) {
    String names = standings.stream().map(Enum::name).collect(joining(",", ",", ","));
    return database.read(
        tx -> {
          BackfillRow backfill =
              BackfillRow.find(tx, id).orElseThrow(() -> StoredBackfill.unknown(id));
          Query query =
              tx.query(RUNS)
                  .bind("id", backfill.id())
                  .bind("standings", names)
                  .bind("cursor", PagedQuery.number(cursor, Long.MIN_VALUE));
          return PagedQuery.read(query, "interval_start", limit, (row, context) -> RunRecordReader.read(tx, row));
        });
  }

  @Override
  public Backfill cancel(String id, String reason) {
    NameRules.requireText("reason", reason);
    return database.change(
        "cancel",
        id,
        tx -> {
          BackfillRow row = BackfillRow.lock(tx, id);
          if (row.complete(tx).status() == Backfill.Status.COMPLETE) {
            throw PipelineException.invalid(
                "Cannot cancel the backfill " + id + ": it is complete.");
          }
          if (!row.isStopped()) {
            row.end(tx, Backfill.Status.CANCELLED, reason);
            ApprovalRepository.withdraw(tx, id, "the backfill was cancelled");
            tx.query(UNFINISHED).bind("id", id).mapTo(String.class).list().stream()
                .map(runId -> RunRepository.lock(tx, runId))
                .filter(run -> !run.status().isFinal())
                .forEach(run -> new RunTransitions(tx, run).cancel(reason));
          }
          return BackfillRow.lock(tx, id).complete(tx);
        });
  }

  @Override
  public Backfill retry(String id) {
    return database.change(
        "retry",
        id,
        tx -> {
          BackfillRow row = BackfillRow.lock(tx, id);
          if (row.isStopped()) {
            throw PipelineException.invalid(
                "Cannot retry the backfill %s: it is %s. Ask for it anew; what is published is skipped."
                    .formatted(id, row.state()));
          }
          int count = tx.update(RETRY).bind("id", id).execute();
          if (count > 0) {
            AuditTrail.change(tx, "backfill.retried", id, SafeText.count(count, "interval"));
          }
          return row.complete(tx);
        });
  }

  private void insert(StoreTx tx, String id, DefaultBackfillRequest campaign, BackfillPlan plan) {
    DefaultBackfillRequest.BackfillTerms terms = campaign.terms();
    tx.update(OPEN)
        .bind("id", id)
        .bind("pipelineId", plan.definition().pipelineId())
        .bind("requestDigest", digest(campaign))
        .bind("request", JsonCodec.write(terms))
        .bind("digest", DefinitionRepository.keep(tx, plan.definition()))
        .bind("folder", campaign.definition().folder().toString())
        .bind("actor", tx.actor())
        .bind("now", tx.now())
        .execute();
    PreparedBatch items = tx.prepareBatch(ITEM);
    plan.intervals()
        .forEach(
            interval ->
                items
                    .bind("id", id)
                    .bind("start", EpochMicros.of(interval.start()))
                    .bind("end", EpochMicros.of(interval.end()))
                    .add());
    items.execute();
    AuditTrail.change(
        tx,
        "backfill.opened",
        id,
        "%s from %s to %s, %s, under policy version %s%s"
            .formatted(
                plan.definition().pipelineId(),
                terms.from(),
                terms.to(),
                SafeText.count(plan.intervals().size(), "interval"),
                plan.review().version(),
                terms.reprocess().map(why -> ": " + why).orElse("")));
  }

  private void amend(StoreTx tx, BackfillRow row, DefaultBackfillRequest campaign, BackfillPlan plan) {
    String digest = DefinitionRepository.keep(tx, plan.definition());
    String folder = campaign.definition().folder().toString();
    // Workers run what such a backfill names.
    if (!tx.caller().mayDeploy()
        && DeploymentRepository.wasDeployed(tx, row.pipelineId(), row.definitionDigest(), row.folder())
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
        || !campaign.terms().equals(row.terms())) {
      tx.update(AMEND)
          .bind("request", JsonCodec.write(campaign.terms()))
          .bind("digest", digest)
          .bind("folder", folder)
          .bind("id", row.id())
          .execute();
      AuditTrail.change(
          tx,
          "backfill.amended",
          row.id(),
          "definition " + digest + ", parallelism " + campaign.terms().parallelism());
    }
  }

  private static void redo(StoreTx tx, String id, List<Interval> intervals) {
    for (Interval interval : intervals) {
      tx.update(REDO).bind("id", id).bind("start", EpochMicros.of(interval.start())).execute();
    }
    if (!intervals.isEmpty()) {
      AuditTrail.change(tx, "backfill.retried", id, SafeText.count(intervals.size(), "interval"));
    }
  }

  static Optional<BackfillRow> same(StoreTx tx, DefaultBackfillRequest campaign) {
    return BackfillRow.list(tx.query(SAME_REQUEST).bind("digest", digest(campaign))).stream()
        .filter(row -> !row.isStopped())
        .findFirst();
  }

  private static String digest(DefaultBackfillRequest campaign) {
    return campaign.terms().digest(campaign.definition().spec());
  }
}
