package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.step.StreamStateRepository;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.events.LineageConfig;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.spi.RunEvent;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A run that is about to be opened. The caller has locked its key. */
public final class NewRun {
  private static final String OPEN =
      """
      INSERT INTO pipeline_run (run_id, pipeline_id, run_key, key_sequence, interval_start, interval_end,
        parameters, definition_digest, plan, reason, parent_run_id, status, ledger_id, requested_by,
        opened_at, job_namespace, folder, why, backfill_id, quiet, dispatched, due_at,
        policy_version, decisions, attempt, lease_until, run_order)
      VALUES (:runId, :pipelineId, :key, :sequence, :start, :end,
        :parameters, :digest, :plan, :reason, :parent, :status, :ledgerId, :actor,
        :now, :namespace, :folder, :why, :backfillId, :quiet, :dispatched, :dueAt,
        :policyVersion, :rulings, :attempt, :leaseUntil,
        CASE WHEN :attempt > 0 THEN (SELECT max(id) FROM pipeline_audit WHERE subject = :runId) END)
      """;

  private final StoreTx tx;
  private final PipelineSpec definition;
  private final String folder;
  private final Optional<Interval> interval;
  private final Map<String, String> parameters;
  private String runId = UniqueIds.next();
  private String requestedBy;
  private List<AssetLayout> layouts = List.of();
  private Optional<String> namespace = Optional.empty();
  private Optional<String> backfillId = Optional.empty();
  private boolean quiet;
  private boolean due;

  public NewRun(
      StoreTx tx,
      PipelineSpec definition,
      String folder,
      Optional<Interval> interval,
      Map<String, String> parameters) {
    this.tx = tx;
    this.definition = definition;
    this.folder = folder;
    this.interval = interval;
    this.parameters = parameters;
    requestedBy = tx.actor();
  }

  /** Repeats the request of an earlier run, possibly under another definition. */
  public static NewRun like(StoreTx tx, RunRow earlier, PipelineSpec definition, String folder) {
    NewRun opening = new NewRun(tx, definition, folder, earlier.interval(), earlier.parameters());
    opening.namespace = Optional.of(ProvenanceReader.namespace(tx, earlier.runId()));
    // Outside its backfill, the run would get the deployed definition and write the real outputs.
    if (RunRepository.isIsolated(tx, earlier)) {
      opening.backfillId = earlier.backfillId();
      opening.quiet = true;
    }
    return opening;
  }

  /** Computes a run's key. Stored keys are compared with it, so the formula must never change. */
  public static String key(
      String pipelineId,
      Optional<Interval> interval,
      Map<String, String> parameters,
      Optional<String> own) {
    List<Object> parts = new ArrayList<>(List.of(pipelineId));
    if (parameters.containsKey(RunOptions.REPLAY)) {
      // A run's dead letters are replayed once, whatever else is asked.
      parts.add(Map.of(RunOptions.REPLAY, parameters.get(RunOptions.REPLAY)));
    } else if (own.isPresent()) {
      parts.add(own.get());
    } else {
      parts.add(interval.map(i -> List.of(EpochMicros.of(i.start()), EpochMicros.of(i.end()))));
      parts.add(parameters);
    }
    return UniqueIds.digest(JsonCodec.write(parts));
  }

  /** A stream has no interval, parameters or key of its own, so all of its runs share this key. */
  public static String streamKey(String pipelineId) {
    return key(pipelineId, Optional.empty(), Map.of(), Optional.empty());
  }

  public NewRun by(LaunchCommand launch) {
    runId = launch.runId();
    namespace = Optional.of(launch.worker().namespace());
    return at(launch.layouts());
  }

  public NewRun named(String id) {
    runId = id;
    return this;
  }

  public NewRun at(List<AssetLayout> known) {
    layouts = known;
    return this;
  }

  /** Makes the run due at once, so that a worker launches it. */
  public NewRun due() {
    due = true;
    return this;
  }

  /** Keeps the run from triggering other pipelines, if {@code quiet} says so. */
  public NewRun quiet(boolean quiet) {
    this.quiet = quiet;
    return this;
  }

  public NewRun in(String backfill, String requester, boolean triggersDownstream) {
    backfillId = Optional.of(backfill);
    requestedBy = requester;
    quiet = !triggersDownstream;
    return due();
  }

  /**
   * Inserts the run as READY.
   *
   * @param parent the latest run of the key
   */
  public RunRow open(String key, Optional<RunRow> parent, Reason reason, String why) {
    return open(draft(key, parent, reason, DefinitionRepository.keep(tx, definition)), parent, why);
  }

  public RunRow open(RunRow draft, Optional<RunRow> parent, String why) {
    tx.inBatch(
        writes -> {
          announce(writes, draft, parent, why);
          insert(writes, draft, parent, why);
        });
    return draft;
  }

  /** Inserts the run with its first attempt already running, which saves an update. */
  public void openClaimed(
      RunRow draft, RunRow claimed, Optional<RunRow> parent, String why, LaunchCommand launch) {
    tx.inBatch(
        writes -> {
          announce(writes, draft, parent, why);
          new RunTransitions(tx, draft)
              .claim(writes, launch, () -> insert(writes, claimed, parent, why));
        });
  }

  /** Builds the run as it would be opened, without writing anything. */
  public RunRow draft(String key, Optional<RunRow> parent, Reason reason, String digest) {
    return new RunRow(
        runId,
        definition.pipelineId(),
        key,
        parent.map(RunRow::sequence).orElse(0) + 1,
        parent.filter(RunRow::isRetryable).map(RunRow::ledgerId).orElse(runId),
        interval,
        parameters,
        digest,
        new RunRow.OutputPlan(layouts, definition.slots(interval)),
        RunStatus.READY,
        Publication.NONE,
        0,
        Optional.empty(),
        Optional.empty(),
        new RunRow.RunStanding(
            reason,
            requestedBy,
            folder,
            0,
            List.of(),
            Optional.empty(),
            false,
            backfillId,
            quiet,
            due,
            Optional.of(tx.now()).filter(now -> due)));
  }

  private void announce(StatementBatch writes, RunRow run, Optional<RunRow> parent, String why) {
    Reason reason = run.standing().reason();
    String after = parent.map(earlier -> ", after run " + earlier.runId()).orElse("");
    AuditTrail.event(
        writes,
        runId,
        0,
        RunEvent.Type.OPENED,
        definition.pipelineId() + ", " + reason + after + (why.isEmpty() ? "" : ": " + why));
  }

  /** A run that is inserted as claimed takes its order from the STARTED event written before it. */
  private void insert(StatementBatch writes, RunRow run, Optional<RunRow> parent, String why) {
    writes
        .add(OPEN)
        .bind("runId", runId)
        .bind("pipelineId", run.pipelineId())
        .bind("key", run.key())
        .bind("sequence", run.sequence())
        .bind("start", interval.map(covered -> EpochMicros.of(covered.start())))
        .bind("end", interval.map(covered -> EpochMicros.of(covered.end())))
        .bind("parameters", JsonCodec.write(parameters))
        .bind("digest", run.definitionDigest())
        .bind("plan", RunRow.PLANS.write(run.plan()))
        .bind("reason", run.standing().reason().name())
        .bind("parent", parent.map(RunRow::runId))
        .bind("ledgerId", run.ledgerId())
        .bind("actor", requestedBy)
        .bind("now", tx.now())
        .bind("namespace", namespace.orElseGet(() -> LineageConfig.of(System.getenv()).namespace()))
        .bind("folder", folder)
        .bind("why", why)
        .bind("backfillId", backfillId)
        .bind("quiet", quiet)
        .bind("dispatched", due)
        .bind("dueAt", run.standing().dueAt())
        .bind("status", run.status().name())
        .bind("policyVersion", run.standing().policyVersion())
        .bind("rulings", JsonCodec.write(run.standing().rulings()))
        .bind("attempt", run.attempt())
        .bind("leaseUntil", run.leaseUntil());
    if (definition.isStream()) {
      StreamStateRepository.create(writes, run.pipelineId());
    }
    parent.ifPresent(
        earlier ->
            writes
                .add("UPDATE pipeline_run SET followed = TRUE WHERE run_id = :runId")
                .bind("runId", earlier.runId()));
  }
}
