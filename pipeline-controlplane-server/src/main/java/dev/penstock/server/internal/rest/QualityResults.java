package dev.penstock.server.internal.rest;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/**
 * The results of checks, newest first. They are kept inside their versions, where no index reaches,
 * so one page looks at a bounded number of versions, and may be short or empty before the end.
 */
public final class QualityResults {
  /** The most versions that one page looks at. */
  public static final int MAX_VERSIONS = 5_000;

  private static final int BATCH = 250;
  private static final Pattern CURSOR = Pattern.compile("(\\d{1,18})\\.(-?\\d{1,18})\\.(\\d{1,9})");

  // The filters are a column and not a condition, so that LIMIT bounds the rows that are read.
  private static final String COLUMNS =
      """
      coalesce(v.id, 0) AS version, coalesce(r.pipeline_id, '') AS pipeline_id,
      coalesce({scope r.pipeline_id} AND v.verdict LIKE :verdict AND v.asset = coalesce(:asset, v.asset)
        AND r.pipeline_id = coalesce(:pipeline, r.pipeline_id), FALSE) AS wanted
      """;

  private static final String BY_VERSION =
      """
      SELECT 0 AS run, %s FROM pipeline_version v LEFT JOIN pipeline_run r ON r.run_id = v.run_id
      WHERE %s AND v.id <= :version ORDER BY v.id DESC LIMIT :limit
      """;

  private static final String BY_RUN =
      """
      SELECT r.id AS run, %s FROM pipeline_run r LEFT JOIN pipeline_version v ON v.run_id = r.run_id
      WHERE r.pipeline_id = :pipeline AND r.id <= :run AND (r.id < :run OR v.id <= :version)
      ORDER BY r.id DESC, v.id DESC LIMIT :limit
      """;

  private static final String VERSION =
      "SELECT asset, partition_name, version, run_id, verdict, created_at FROM pipeline_version WHERE id = :id";

  /** A result must match each value that is present. */
  public record QualityFilter(
      Optional<String> asset,
      Optional<String> runId,
      Optional<String> pipelineId,
      Optional<CheckOutcome> outcome) {}

  /** One rule on one version. */
  public record VersionCheckResult(
      StoredCheckResult check,
      AssetSlot slot,
      String version,
      String runId,
      String pipelineId,
      Instant createdAt) {}

  /** Where a page starts. The run counts only where a pipeline's runs are walked. */
  private record QualityCursor(long run, long version, int check) {
    static final QualityCursor START = new QualityCursor(Long.MAX_VALUE, Long.MAX_VALUE, 0);

    static QualityCursor parse(String cursor) {
      Matcher parts = CURSOR.matcher(cursor);
      if (!parts.matches()) {
        throw PipelineException.invalid(
            "Cannot use that cursor: pass the 'next' of the page before, unchanged.");
      }
      return new QualityCursor(
          Long.parseLong(parts.group(1)),
          Long.parseLong(parts.group(2)),
          Integer.parseInt(parts.group(3)));
    }

    Optional<String> cursor() {
      return Optional.of(run + "." + version + "." + check);
    }
  }

  public record ScannedVersion(long run, long version, boolean wanted, String pipelineId) {}

  private final StoreDatabase database;

  public QualityResults(JdbcStore store) {
    database = store.database();
  }

  /** Lists the results of the pipelines in the caller's scope. The limit is at least 1. */
  public ResultPage<VersionCheckResult> page(
      QualityFilter filter, Optional<String> cursor, int limit) {
    QualityCursor start = cursor.map(QualityCursor::parse).orElse(QualityCursor.START);
    return database.read(tx -> page(tx, filter, start, limit));
  }

  private static ResultPage<VersionCheckResult> page(
      StoreTx tx, QualityFilter filter, QualityCursor start, int limit) {
    List<VersionCheckResult> items = new ArrayList<>();
    QualityCursor from = start;
    for (int looked = 0; looked < MAX_VERSIONS; looked += BATCH) {
      List<ScannedVersion> batch = batch(tx, filter, from);
      for (ScannedVersion seen : batch) {
        List<VersionCheckResult> results = seen.wanted() ? results(tx, seen) : List.of();
        for (int i = seen.version() == start.version() ? start.check() : 0;
            i < results.size();
            i++) {
          CheckOutcome outcome = results.get(i).check().outcome();
          if (filter.outcome().orElse(outcome) != outcome) {
            continue;
          }
          if (items.size() == limit) {
            return new ResultPage<>(
                items, new QualityCursor(seen.run(), seen.version(), i).cursor());
          }
          items.add(results.get(i));
        }
        from = new QualityCursor(seen.run(), seen.version() - 1, 0);
      }
      if (batch.size() < BATCH) {
        return new ResultPage<>(items, Optional.empty());
      }
    }
    return new ResultPage<>(items, from.cursor());
  }

  private static List<ScannedVersion> batch(StoreTx tx, QualityFilter filter, QualityCursor from) {
    return tx.query(sql(filter))
        .bind("run", from.run())
        .bind("version", from.version())
        .bind("limit", BATCH)
        .bind("verdict", "%\"outcome\":\"" + filter.outcome().map(Enum::name).orElse("") + "%")
        .bind("runId", filter.runId())
        .bind("asset", filter.asset())
        .bind("pipeline", filter.pipelineId())
        .map(ConstructorMapper.of(ScannedVersion.class))
        .list();
  }

  /** Picks the query that uses the narrowest index which the filter allows. */
  private static String sql(QualityFilter filter) {
    if (filter.runId().isPresent()) {
      return BY_VERSION.formatted(COLUMNS, "v.run_id = :runId");
    }
    if (filter.asset().isPresent()) {
      return BY_VERSION.formatted(COLUMNS, "v.asset = :asset");
    }
    return filter.pipelineId().isPresent()
        ? BY_RUN.formatted(COLUMNS)
        : BY_VERSION.formatted(COLUMNS, "TRUE");
  }

  private static List<VersionCheckResult> results(StoreTx tx, ScannedVersion seen) {
    return tx.query(VERSION)
        .bind("id", seen.version())
        .map(
            (row, context) -> {
              AssetSlot slot = SlotRepository.read(row);
              String version = row.getString("version");
              String runId = row.getString("run_id");
              Instant createdAt = EpochMicros.toInstant(row.getLong("created_at"));
              return JsonCodec.read(row.getString("verdict"), GateVerdict.class).checks().stream()
                  .map(
                      check ->
                          new VersionCheckResult(
                              check, slot, version, runId, seen.pipelineId(), createdAt))
                  .toList();
            })
        .one();
  }
}
