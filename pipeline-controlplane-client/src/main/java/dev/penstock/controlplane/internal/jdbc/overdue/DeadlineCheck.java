package dev.penstock.controlplane.internal.jdbc.overdue;

import dev.penstock.controlplane.internal.jdbc.alert.AlertSource;
import dev.penstock.controlplane.internal.jdbc.alert.FailureCause;
import dev.penstock.controlplane.internal.jdbc.alert.TroubleRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.pause.PauseRepository;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.PrunedRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.spec.AlertOccasion;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.store.RunStatus;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.statement.Query;

/** Judges one interval whose deadline has passed, and queues an alert if it was missed. */
record DeadlineCheck(StoreTx tx, PipelineSpec spec, Interval interval, Instant fired) {
  /**
   * A run with no interval counts if it ended after the interval did. The runs that ended before
   * the interval began are not read, so the cost does not grow with history.
   */
  private static final String PUBLISHED =
      """
      SELECT r.run_id, coalesce(
        (SELECT max(published_at) FROM pipeline_version v WHERE v.run_id = r.run_id), r.ended_at) AS at
      FROM pipeline_run r
      WHERE pipeline_id = :id AND status = 'SUCCEEDED' AND publication IN ('NONE', 'PUBLISHED', 'SUPERSEDED')
        AND ended_at >= :start
        AND ((interval_start <= :start AND interval_end >= :end) OR (interval_start IS NULL AND ended_at >= :end))
        AND NOT EXISTS (SELECT 1 FROM pipeline_version v WHERE v.run_id = r.run_id AND v.asset LIKE 'isolated-________.%')
      ORDER BY ended_at LIMIT 1
      """;

  private static final String OF_KEY =
      "SELECT * FROM pipeline_run WHERE run_key = :key ORDER BY key_sequence DESC LIMIT 1";

  private static final String RECENT =
      """
      SELECT * FROM (SELECT * FROM pipeline_run WHERE pipeline_id = :id ORDER BY id DESC LIMIT 200) recent
      WHERE ((interval_start <= :start AND interval_end >= :end) OR (interval_start IS NULL AND opened_at >= :end))
        AND (status <> 'SUCCEEDED' OR publication NOT IN ('NONE', 'PUBLISHED', 'SUPERSEDED'))
      ORDER BY id DESC LIMIT 1
      """;

  private static final String MISSED = "schedule.missed";

  private record PublishedRun(String runId, Instant at) {}

  void check() {
    Instant deadline = fired.plus(spec.schedule().deadline().orElseThrow());
    String key =
        NewRun.key(
            spec.pipelineId(),
            Optional.of(interval),
            spec.schedule().parameters(),
            Optional.empty());
    Optional<RunRow> own = first(tx.query(OF_KEY).bind("key", key));
    Optional<PublishedRun> published = published();
    // Only a run that was launched for a date in the future ends before its interval begins.
    boolean early = published.isEmpty() && own.filter(DeadlineCheck::isDone).isPresent();
    if (early
        || published.filter(run -> !run.at().isAfter(deadline)).isPresent()
        || (published.isEmpty() && PrunedRun.find(tx, key).isPresent())) {
      return;
    }
    String due = "It was due by " + deadline + ". ";
    Optional<PipelinePause> pause = PauseRepository.find(tx, spec.pipelineId());
    boolean toldToday = pause.filter(this::wasToldOfToday).isPresent();
    StatementBatch writes = tx.batch();
    AuditTrail.change(
        writes, MISSED, spec.pipelineId(), "the deadline " + deadline + " of " + interval);
    if (published.isPresent()) {
      PublishedRun late = published.get();
      source(Optional.of(late.runId()))
          .queue(
              writes,
              AlertOccasion.DEADLINE,
              due + "It was published at " + late.at().truncatedTo(ChronoUnit.SECONDS) + ".",
              List.of("pipeline runs show " + late.runId()));
    } else if (!toldToday) {
      Optional<RunRow> run = own.or(() -> first(bound(RECENT)));
      AlertSource source = source(run.map(RunRow::runId));
      String standing = run.map(this::standing).orElseGet(this::neverOpened);
      List<String> next = run.map(DeadlineCheck::next).orElseGet(this::launch);
      if (pause.isPresent()) {
        boolean started =
            run.filter(it -> it.status() != RunStatus.WAITING && it.attempt() > 0).isPresent();
        standing =
            (started ? standing + " " : "")
                + "The pipeline was paused by %s: %s"
                    .formatted(pause.get().pausedBy(), pause.get().reason());
        next = List.of("pipeline resume " + spec.pipelineId());
      }
      source.queue(writes, AlertOccasion.DEADLINE, due + standing, next);
      TroubleRepository.open(writes, source);
    }
    writes.execute();
  }

  /** A pause misses every deadline, so it is told of only once in each of the pipeline's days. */
  private boolean wasToldOfToday(PipelinePause pause) {
    ZoneId zone = spec.timeline().zone();
    LocalDate today = LocalDate.ofInstant(EpochMicros.toInstant(tx.now()), zone);
    return AuditTrail.latestTime(tx, MISSED, spec.pipelineId())
        .filter(at -> at.isAfter(pause.pausedAt()) && LocalDate.ofInstant(at, zone).equals(today))
        .isPresent();
  }

  private Optional<PublishedRun> published() {
    return bound(PUBLISHED)
        .map(
            (row, context) ->
                new PublishedRun(row.getString(1), EpochMicros.toInstant(row.getLong(2))))
        .findOne();
  }

  private static boolean isDone(RunRow run) {
    return run.status() == RunStatus.SUCCEEDED && !run.isActive() && !run.isRetryable();
  }

  private String neverOpened() {
    return "It never started: "
        + switch (spec.schedule().type()) {
          case CRON -> "no scheduler has opened its run.";
          case ASSET -> "no publication of an input has triggered it.";
          case EXTERNAL -> "nothing has launched it.";
        };
  }

  private String standing(RunRow row) {
    StoredRun run = RunRecordReader.get(tx, row.runId());
    String failure =
        run.failure().map(it -> " " + FailureCause.of(it, row.attempt() > 0)).orElse("");
    return switch (row.status()) {
      case WAITING -> "Its run is waiting for " + String.join(", ", run.waitingFor()) + ".";
      case READY ->
          row.attempt() == 0
              ? "It never started: its run is ready, and no worker has taken it."
              : "Attempt " + row.attempt() + " failed, and the next has not started." + failure;
      case RUNNING ->
          row.hasExpired(tx.now())
              ? "The worker of its run has died, frozen or lost the store."
              : "Its run is still running, in attempt " + row.attempt() + ".";
      case FAILED -> "Its run failed." + failure;
      case CANCELLED -> "Its run was cancelled or rejected.";
      case SUCCEEDED ->
          switch (row.publication()) {
            case BLOCKED -> "Its output is blocked by the gate.";
            case REJECTED -> "Its output was rejected.";
            case VOID -> "Its output could not be published." + failure;
            case PUBLISHING, PUBLISHED, SUPERSEDED, NONE -> "Its publication has not finished.";
          };
    };
  }

  private static List<String> next(RunRow run) {
    String show = "pipeline runs show " + run.runId();
    return run.status() == RunStatus.READY
        ? List.of(show, "pipeline runs launch " + run.runId())
        : List.of(show);
  }

  private List<String> launch() {
    return List.of(
        spec.schedule().type() == ScheduleSpec.Type.CRON
            ? "pipeline scheduler --once --pipeline " + spec.pipelineId()
            : "pipeline run DEFINITION --from " + interval.start() + " --to " + interval.end());
  }

  private AlertSource source(Optional<String> runId) {
    return new AlertSource(spec, Optional.of(interval), runId, Optional.empty(), false);
  }

  private Query bound(String sql) {
    return tx.query(sql)
        .bind("id", spec.pipelineId())
        .bind("start", interval.start())
        .bind("end", interval.end());
  }

  private static Optional<RunRow> first(Query runs) {
    return runs.map((row, context) -> RunRow.read(row)).findOne();
  }
}
