package dev.penstock.server.internal.console.query;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.server.internal.console.format.DisplayText;
import dev.penstock.server.internal.console.format.StatusBadge;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * As much of a run as a chart needs, which takes no further query to read.
 *
 * @param took the time of its attempts that have ended; empty if none has
 */
public record RunOutline(
    String runId,
    RunStatus status,
    Publication publication,
    Optional<Interval> interval,
    Instant openedAt,
    Optional<Duration> took) {
  private static final String LATEST =
      """
      SELECT r.*, (SELECT CAST(sum(a.ended_at - a.started_at) AS BIGINT) FROM pipeline_attempt a WHERE a.run_id = r.run_id) AS took
      FROM (
        SELECT id, run_id, status, publication, interval_start, interval_end, opened_at FROM pipeline_run
        WHERE pipeline_id = :id ORDER BY id DESC LIMIT :limit) r
      ORDER BY id
      """;

  public StatusBadge badge() {
    return StatusBadge.of(status, publication);
  }

  /** Describes the run in one line, for the mark that stands for it in a chart. */
  public String label(ZoneId zone) {
    return interval
            .map(covered -> DisplayText.covers(covered, zone))
            .orElse(DisplayText.time(openedAt))
        + ": "
        + badge().label()
        + took.map(time -> ", " + DisplayText.of(time)).orElse("");
  }

  /** The latest runs of a pipeline, oldest first. */
  static List<RunOutline> latest(StoreTx tx, String pipelineId, int limit) {
    return tx.query(LATEST)
        .bind("id", pipelineId)
        .bind("limit", limit)
        .map((row, context) -> read(row))
        .list();
  }

  private static RunOutline read(ResultSet row) throws SQLException {
    Optional<Instant> end = ResultColumns.time(row, "interval_end");
    return new RunOutline(
        row.getString("run_id"),
        ResultColumns.constant(row, "status", RunStatus.class),
        ResultColumns.constant(row, "publication", Publication.class),
        ResultColumns.time(row, "interval_start")
            .map(start -> new Interval(start, end.orElseThrow())),
        EpochMicros.toInstant(row.getLong("opened_at")),
        ResultColumns.number(row, "took").map(micros -> Duration.of(micros, ChronoUnit.MICROS)));
  }
}
