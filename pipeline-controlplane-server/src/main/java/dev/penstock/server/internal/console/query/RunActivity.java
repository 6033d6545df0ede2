package dev.penstock.server.internal.console.query;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.util.Comparator;
import java.util.Optional;

/** How much is going on, which decides how often a page asks whether it has changed. */
public enum RunActivity {
  /** Every run has ended, so the page does not ask. */
  NONE(0),
  /** Some runs wait, or have nobody to start them, which may take hours. */
  WAITING(15),
  /** Some runs are ready, running or publishing. */
  LIVE(2);

  /** Each part of the union uses a partial index. */
  private static final String UNFINISHED =
      """
      SELECT DISTINCT status, publication FROM (
        SELECT pipeline_id, publication,
          CASE WHEN due_at IS NULL AND (status = 'READY' OR lease_until <= :now) THEN 'WAITING' ELSE status END AS status
        FROM pipeline_run WHERE ended_at IS NULL
        UNION ALL
        SELECT pipeline_id, publication, status FROM pipeline_run
        WHERE (status = 'RUNNING' OR publication = 'PUBLISHING') AND status <> 'RUNNING') r
      WHERE (:id = '' OR pipeline_id = :id) AND {scope pipeline_id}
      """;

  private final int seconds;

  RunActivity(int seconds) {
    this.seconds = seconds;
  }

  /** The time between two updates of a page. */
  public int seconds() {
    return seconds;
  }

  public static RunActivity of(RunStatus status, Publication publication) {
    if (status == RunStatus.WAITING) {
      return WAITING;
    }
    return status.isFinal() && publication != Publication.PUBLISHING ? NONE : LIVE;
  }

  /** Looks at the runs of one pipeline, or else at all runs in the caller's scope. */
  public static RunActivity of(JdbcStore store, Optional<String> pipelineId) {
    return store
        .database()
        .read(
            tx ->
                tx
                    .query(UNFINISHED)
                    .bind("id", pipelineId.orElse(""))
                    .bind("now", tx.now())
                    .map(
                        (row, context) ->
                            of(
                                ResultColumns.constant(row, "status", RunStatus.class),
                                ResultColumns.constant(row, "publication", Publication.class)))
                    .list()
                    .stream()
                    .max(Comparator.naturalOrder())
                    .orElse(NONE));
  }

  public static RunActivity of(Backfill backfill) {
    boolean idle = backfill.count(Backfill.Standing.RUNNING) == 0;
    if (backfill.status() == Backfill.Status.WAITING
        || (idle && ((StoredBackfill) backfill).isHeld())) {
      return WAITING;
    }
    if (!idle || backfill.count(Backfill.Standing.PENDING) > 0) {
      return LIVE;
    }
    return backfill.count(Backfill.Standing.WAITING) > 0 ? WAITING : NONE;
  }
}
