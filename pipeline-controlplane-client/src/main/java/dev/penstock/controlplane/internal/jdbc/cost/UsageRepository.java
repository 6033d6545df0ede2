package dev.penstock.controlplane.internal.jdbc.cost;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.cost.MeasuredUsage;
import dev.penstock.runtime.internal.model.cost.UsageTotal;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.RunStatus;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.statement.Query;

/** Sums up what attempts have used, and keeps the sums of runs that are pruned. */
public final class UsageRepository {
  /** How many of a pipeline's latest runs an estimate is the average of. */
  private static final int SAMPLE_SIZE = 20;

  /**
   * Attempts that report no figures collapse into few rows. One that is running counts up to now,
   * or until its lease ran out. Days are grouped here, and months in Java, since the databases'
   * calendars differ.
   */
  private static final String TOTALS =
      """
      SELECT r.pipeline_id, r.definition_digest, r.status, a.started_at / 86400000000 AS epoch_day, a.figures,
        count(*) AS attempts, sum(CASE WHEN a.attempt = 1 THEN 1 ELSE 0 END) AS runs,
        sum(coalesce(a.silent_from, a.ended_at, CASE WHEN r.lease_until < :now THEN r.lease_until ELSE :now END)
          - a.started_at) AS micros,
        sum(a.cpu_millis) AS cpu_millis, sum(a.bytes_written) AS bytes_written, sum(a.rows_written) AS rows_written
      FROM pipeline_attempt a JOIN pipeline_run r ON r.run_id = a.run_id
      WHERE %s
      GROUP BY r.pipeline_id, r.definition_digest, r.status, a.started_at / 86400000000, a.figures
      """;

  /** What usage is reported by. A month is named by its first day. */
  public record UsageKey(LocalDate month, String pipelineId, String owner) {}

  private UsageRepository() {}

  public static UsageTotal ofRuns(StoreTx tx, List<String> runIds) {
    return runIds.isEmpty()
        ? UsageTotal.NONE
        : byRunIds(tx, runIds)
            .map((row, context) -> read(row))
            .reduce(UsageTotal.NONE, UsageTotal::plus);
  }

  /** Sums up the runs that a backfill has opened, by their status. */
  public static Map<RunStatus, UsageTotal> ofBackfill(StoreTx tx, String id) {
    return totals(tx, "r.backfill_id = :id")
        .bind("id", id)
        .map(
            (row, context) ->
                Map.entry(ResultColumns.constant(row, "status", RunStatus.class), read(row)))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, UsageTotal::plus));
  }

  /**
   * Sums up the latest runs of a pipeline that worked, leaving out those over several intervals.
   */
  public static UsageTotal ofRecentRuns(StoreTx tx, PipelineSpec spec) {
    List<String> runIds =
        tx.query(
                """
        SELECT * FROM pipeline_run
        WHERE pipeline_id = :id AND status = 'SUCCEEDED' AND publication IN ('NONE', 'PUBLISHED', 'SUPERSEDED')
        ORDER BY ended_at DESC LIMIT 100
        """)
            .bind("id", spec.pipelineId())
            .map((row, context) -> RunRow.read(row))
            .withStream(
                runs ->
                    runs.filter(
                            run ->
                                spec.schedule().tick()
                                    || run.interval()
                                        .filter(
                                            it ->
                                                it.end().isAfter(spec.timeline().next(it.start())))
                                        .isEmpty())
                        .limit(SAMPLE_SIZE)
                        .map(RunRow::runId)
                        .toList());
    return ofRuns(tx, runIds);
  }

  /**
   * Sums up the attempts in the caller's scope that started from one month until before another,
   * pruned ones too.
   */
  public static Map<UsageKey, UsageTotal> byMonth(
      StoreTx tx, LocalDate from, LocalDate until, Optional<String> pipelineId) {
    Map<String, Object> range =
        Map.of(
            "from",
            micros(from),
            "until",
            micros(until),
            "id",
            SafeText.shorten(pipelineId.orElse(""), 201));
    Map<UsageKey, UsageTotal> sums =
        byOwner(
            tx,
            totals(
                    tx,
                    "a.started_at >= :from AND a.started_at < :until AND (:id = '' OR r.pipeline_id = :id) AND {scope r.pipeline_id}")
                .bindMap(range));
    tx.query(
            """
        SELECT * FROM pipeline_pruned_usage
        WHERE month_start >= :from AND month_start < :until AND (:id = '' OR pipeline_id = :id) AND {scope pipeline_id}
        """)
        .bindMap(range)
        .map(
            (row, context) ->
                Map.entry(
                    new UsageKey(
                        LocalDate.ofInstant(
                            EpochMicros.toInstant(row.getLong("month_start")), ZoneOffset.UTC),
                        row.getString("pipeline_id"),
                        row.getString("owner")),
                    JsonCodec.read(row.getString("total"), UsageTotal.class)))
        .forEach(kept -> sums.merge(kept.getKey(), kept.getValue(), UsageTotal::plus));
    return sums;
  }

  /** Adds the usage of runs that are about to be deleted to the sums of their months. */
  public static void keepForPruned(StoreTx tx, List<String> runIds) {
    tx.lock("store", List.of("usage"));
    byOwner(tx, byRunIds(tx, runIds))
        .forEach(
            (key, used) -> {
              Map<String, Object> row =
                  Map.of(
                      "month", micros(key.month()), "id", key.pipelineId(), "owner", key.owner());
              UsageTotal before =
                  tx.query(
                          "SELECT total FROM pipeline_pruned_usage WHERE month_start = :month AND pipeline_id = :id AND owner = :owner")
                      .bindMap(row)
                      .mapTo(String.class)
                      .findOne()
                      .map(json -> JsonCodec.read(json, UsageTotal.class))
                      .orElse(UsageTotal.NONE);
              tx.update(
                      """
          INSERT INTO pipeline_pruned_usage (month_start, pipeline_id, owner, total) VALUES (:month, :id, :owner, :total)
          ON CONFLICT (month_start, pipeline_id, owner) DO UPDATE SET total = excluded.total
          """)
                  .bindMap(row)
                  .bind("total", JsonCodec.write(before.plus(used)))
                  .execute();
            });
  }

  private static Query byRunIds(StoreTx tx, List<String> runIds) {
    return totals(tx, "r.run_id IN (<ids>)").bindList("ids", runIds);
  }

  private static Query totals(StoreTx tx, String condition) {
    long now = tx.now();
    return tx.query(TOTALS.formatted(condition)).bind("now", now).setFetchSize(1_000);
  }

  private static Map<UsageKey, UsageTotal> byOwner(StoreTx tx, Query totals) {
    Map<String, String> owners = new HashMap<>();
    Map<UsageKey, UsageTotal> sums = new HashMap<>();
    totals
        .map(
            (row, context) -> {
              String owner =
                  owners.computeIfAbsent(
                      row.getString("definition_digest"),
                      digest -> DefinitionRepository.get(tx, digest).owner());
              LocalDate month = LocalDate.ofEpochDay(row.getLong("epoch_day")).withDayOfMonth(1);
              return Map.entry(new UsageKey(month, row.getString("pipeline_id"), owner), read(row));
            })
        .forEach(group -> sums.merge(group.getKey(), group.getValue(), UsageTotal::plus));
    return sums;
  }

  /** The attempts of one row have reported the same figures, so those count once for each. */
  private static UsageTotal read(ResultSet row) throws SQLException {
    Map<String, BigDecimal> figures =
        new MeasuredUsage(0, 0, 0, JsonCodec.readMap(row.getString("figures"), BigDecimal.class))
            .scaled(row.getLong("attempts"), 1)
            .figures();
    return new UsageTotal(
        row.getLong("runs"),
        Math.max(0, row.getLong("micros") / 1_000),
        new MeasuredUsage(
            row.getLong("cpu_millis"),
            row.getLong("bytes_written"),
            row.getLong("rows_written"),
            figures));
  }

  private static long micros(LocalDate day) {
    return EpochMicros.of(day.atStartOfDay(ZoneOffset.UTC).toInstant());
  }
}
