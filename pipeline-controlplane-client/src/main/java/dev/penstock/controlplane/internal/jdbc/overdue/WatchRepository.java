package dev.penstock.controlplane.internal.jdbc.overdue;

import static java.util.stream.Collectors.toMap;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/** Keeps, for each deployed pipeline that asks for it, when to look at its deadline and assets. */
public final class WatchRepository {
  /**
   * A row of {@code pipeline_watch}.
   *
   * @param firesAt the time from which the next deadline counts
   * @param judgedUntil the end of the last interval whose deadline has passed
   */
  public record WatchRow(
      Optional<Instant> firesAt, Optional<Instant> judgedUntil, Optional<Instant> staleAt) {}

  /**
   * A time in which an asset has been stale without a break. For a stream, {@code asset} names a
   * health.
   */
  public record StaleEpisode(String asset, Instant since, boolean told) {}

  private WatchRepository() {}

  static List<String> due(StoreTx tx, boolean eager) {
    return tx.query(
            """
            SELECT pipeline_id FROM pipeline_watch
            WHERE (deadline_at <= :now OR stale_at <= :staleBy) AND substr(pipeline_id, 1, 7) <> 'stream:'
              AND {scope pipeline_id} ORDER BY pipeline_id
            """)
        .bind("now", tx.now())
        .bind("staleBy", eager ? Long.MAX_VALUE : tx.now())
        .mapTo(String.class)
        .list();
  }

  /**
   * A stream need not be deployed. Its row has the name of its state, and is made at the first
   * look.
   */
  static List<String> dueStreams(StoreTx tx, boolean eager) {
    return tx.query(
            """
            SELECT substr(c.asset, 8) FROM pipeline_checkpoint c LEFT JOIN pipeline_watch w ON w.pipeline_id = c.asset
            WHERE c.asset > 'stream:' AND c.asset < 'stream;' AND coalesce(w.stale_at, 0) <= :dueBy
              AND {scope substr(c.asset, 8)} ORDER BY c.asset
            """)
        .bind("dueBy", eager ? Long.MAX_VALUE : tx.now())
        .mapTo(String.class)
        .list();
  }

  /** Sets the time of the next look at a stream, which also locks its row. */
  static void lookAgainAt(StoreTx tx, String name, Instant time) {
    tx.update(
            """
            INSERT INTO pipeline_watch (pipeline_id, stale_at) VALUES (:name, :time)
            ON CONFLICT (pipeline_id) DO UPDATE SET stale_at = excluded.stale_at
            """)
        .bind("name", name)
        .bind("time", time)
        .execute();
  }

  /** Locks a pipeline's row, so that one process at a time looks at it. */
  static Optional<WatchRow> lock(StoreTx tx, String pipelineId) {
    return tx.lockRows("SELECT * FROM pipeline_watch WHERE pipeline_id = :id")
        .bind("id", pipelineId)
        .map(ConstructorMapper.of(WatchRow.class))
        .findOne();
  }

  static void save(StoreTx tx, PipelineSpec spec, WatchRow row) {
    tx.update(
            """
            INSERT INTO pipeline_watch (pipeline_id, fires_at, deadline_at, judged_until, stale_at)
            VALUES (:id, :firesAt, :deadlineAt, :judgedUntil, :staleAt)
            ON CONFLICT (pipeline_id) DO UPDATE SET fires_at = excluded.fires_at,
              deadline_at = excluded.deadline_at, judged_until = excluded.judged_until, stale_at = excluded.stale_at
            """)
        .bind("id", spec.pipelineId())
        .bind("firesAt", row.firesAt())
        .bind("deadlineAt", row.firesAt().flatMap(at -> spec.schedule().deadline().map(at::plus)))
        .bind("judgedUntil", row.judgedUntil())
        .bind("staleAt", row.staleAt())
        .execute();
  }

  /** Stops watching a pipeline. */
  public static void delete(StoreTx tx, String pipelineId) {
    tx.inBatch(
        writes -> {
          writes.add("DELETE FROM pipeline_watch WHERE pipeline_id = :id").bind("id", pipelineId);
          writes.add("DELETE FROM pipeline_stale WHERE pipeline_id = :id").bind("id", pipelineId);
        });
  }

  static Map<String, StaleEpisode> episodes(StoreTx tx, String pipelineId) {
    return tx.query("SELECT * FROM pipeline_stale WHERE pipeline_id = :id")
        .bind("id", pipelineId)
        .map(ConstructorMapper.of(StaleEpisode.class))
        .collect(toMap(StaleEpisode::asset, episode -> episode));
  }

  static void saveEpisodes(StoreTx tx, String pipelineId, Collection<StaleEpisode> episodes) {
    tx.update("DELETE FROM pipeline_stale WHERE pipeline_id = :id")
        .bind("id", pipelineId)
        .execute();
    for (StaleEpisode episode : episodes) {
      tx.update(
              "INSERT INTO pipeline_stale (pipeline_id, asset, since, told) VALUES (:id, :asset, :since, :told)")
          .bindMethods(episode)
          .bind("id", pipelineId)
          .execute();
    }
  }
}
