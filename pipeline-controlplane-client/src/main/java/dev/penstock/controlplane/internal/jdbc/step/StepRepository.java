package dev.penstock.controlplane.internal.jdbc.step;

import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.asset.StoredNotice;
import dev.penstock.runtime.internal.model.asset.StoredVersion;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.store.Publication;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Reads and writes the versions that stand for steps. Whoever writes one has locked its asset. */
public final class StepRepository {
  private static final String INSERT =
      """
      INSERT INTO pipeline_version (asset, partition_name, version, run_id, publication, generation,
        supersedes, fenced, versioned, storage_ref, files, files_state, record_count, verdict,
        fingerprint, created_at, published_at, steps, events_from, events_until, invalid_at, invalid_by, invalid_reason)
      VALUES (:asset, '', :version, :runId, :publication, :generation,
        :supersedes, TRUE, FALSE, :storageRef, :files, :filesState, :rows, :verdict,
        '', :createdAt, :publishedAt, :steps, :eventsFrom, :eventsUntil, :invalidAt, :invalidBy, :invalidReason)
      """;
  private static final String REWRITE =
      """
      UPDATE pipeline_version
      SET version = :version, generation = :generation, supersedes = :supersedes, record_count = :rows,
        verdict = :verdict, created_at = :createdAt, published_at = :publishedAt, steps = :steps,
        events_from = :eventsFrom, events_until = :eventsUntil
      WHERE id = :id
      """;
  private static final String HEAD =
      """
      SELECT v.*, EXISTS (SELECT 1 FROM pipeline_pin p WHERE p.version = v.version AND p.partition_name = '') AS pinned
      FROM pipeline_slot s JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset AND s.partition_name = '' AND v.steps IS NOT NULL
      """;
  private static final String CONFIRMED_BETWEEN =
      """
      SELECT v.*, EXISTS (SELECT 1 FROM pipeline_pin p WHERE p.version = v.version AND p.partition_name = '') AS pinned
      FROM pipeline_version v
      WHERE v.asset = :asset AND v.published_at >= :from AND v.published_at < :until AND v.steps IS NOT NULL
      ORDER BY v.id
      """;
  private static final String NEWEST =
      "SELECT * FROM pipeline_version WHERE asset = :asset AND steps IS NOT NULL ORDER BY id DESC";
  private static final String ANY_CONFIRMED =
      "SELECT EXISTS (SELECT 1 FROM pipeline_version WHERE run_id = :runId AND publication = 'PUBLISHED')";

  private StepRepository() {}

  /** The asset's latest confirmed steps; empty if no stream has written it. */
  public static Optional<StepRow> head(StoreTx tx, String asset) {
    return tx.query(HEAD).bind("asset", asset).map((row, context) -> StepRow.read(row)).findOne();
  }

  /** The versions whose last step was confirmed in a period, oldest first. */
  public static List<StepRow> confirmedIn(StoreTx tx, String asset, Instant from, Instant until) {
    return tx.query(CONFIRMED_BETWEEN)
        .bind("asset", asset)
        .bind("from", from)
        .bind("until", until)
        .map((row, context) -> StepRow.read(row))
        .list();
  }

  /**
   * Merging keeps an asset's versions few, so those after {@code beforeStep} are just passed over.
   */
  public static List<StepRecord> newest(StoreTx tx, String asset, long beforeStep, int limit) {
    return tx.query(NEWEST)
        .bind("asset", asset)
        .setFetchSize(100)
        .map((row, context) -> read(row))
        .withStream(
            all -> all.filter(it -> it.steps().lastStep() < beforeStep).limit(limit).toList());
  }

  public static boolean hasConfirmed(StoreTx tx, String runId) {
    return tx.query(ANY_CONFIRMED).bind("runId", runId).mapTo(Boolean.class).one();
  }

  /** Adds a version. One that was blocked has no generation, as in a batch run. */
  public static void insert(
      StatementBatch writes, StepRecord record, Optional<StoredNotice> invalidation) {
    StoredVersion version = record.version();
    bind(writes.add(INSERT), record)
        .bind("asset", version.asset())
        .bind("runId", version.runId())
        .bind("publication", version.publication().name())
        .bind("storageRef", version.storageRef())
        .bind("files", JsonCodec.write(FileTotals.NONE))
        .bind("filesState", version.publication() == Publication.PUBLISHED ? "KEPT" : "DELETED")
        .bind("invalidAt", invalidation.map(mark -> EpochMicros.of(mark.at())))
        .bind("invalidBy", invalidation.map(StoredNotice::by))
        .bind("invalidReason", invalidation.map(StoredNotice::reason));
  }

  /** Makes a row stand for more steps. */
  public static void rewrite(StatementBatch writes, long id, StepRecord merged) {
    bind(writes.add(REWRITE), merged).bind("id", id);
  }

  public static void delete(StoreTx tx, List<Long> ids) {
    PreparedBatch batch = tx.prepareBatch("DELETE FROM pipeline_version WHERE id = :id");
    ids.forEach(id -> batch.bind("id", id).add());
    batch.execute();
  }

  /** Reads a row of {@code pipeline_version} that has {@code steps}. */
  public static StepRecord read(ResultSet row) throws SQLException {
    StoredVersion version = (StoredVersion) VersionRepository.read(row);
    return new StepRecord(
        version,
        JsonCodec.read(row.getString("steps"), StepRange.class),
        ResultColumns.time(row, "published_at").orElse(version.createdAt()));
  }

  private static StatementBatch.BatchedStatement bind(
      StatementBatch.BatchedStatement statement, StepRecord record) {
    StoredVersion version = record.version();
    Publication publication = version.publication();
    Optional<Interval> events =
        record.steps().times().bounds().filter(any -> publication == Publication.PUBLISHED);
    return statement
        .bind("version", version.version())
        .bind(
            "generation",
            Optional.of(record.steps().lastStep())
                .filter(any -> publication != Publication.BLOCKED))
        .bind("supersedes", version.supersedes())
        .bind("rows", version.recordCount())
        .bind("verdict", JsonCodec.write(version.verdict()))
        .bind("createdAt", EpochMicros.of(version.createdAt()))
        .bind(
            "publishedAt",
            Optional.of(EpochMicros.of(record.endedAt()))
                .filter(any -> publication == Publication.PUBLISHED))
        .bind("steps", JsonCodec.write(record.steps()))
        .bind("eventsFrom", events.map(it -> EpochMicros.of(it.start())))
        .bind("eventsUntil", events.map(it -> EpochMicros.of(it.end())));
  }
}
