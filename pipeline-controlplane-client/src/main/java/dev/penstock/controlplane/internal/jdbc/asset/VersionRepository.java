package dev.penstock.controlplane.internal.jdbc.asset;

import static java.util.stream.Collectors.toMap;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.asset.StoredVersion;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jdbi.v3.core.statement.Query;

/** Keeps every version that was ever submitted or recorded, whether or not it was published. */
public final class VersionRepository {
  private static final String CURRENT =
      """
      SELECT v.* FROM pipeline_slot s
      JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset AND s.partition_name = :partition
      """;
  private static final String INSERT =
      """
      INSERT INTO pipeline_version (asset, partition_name, version, run_id, publication,
        generation, supersedes, fenced, versioned, storage_ref, files, files_state, record_count, verdict, created_at,
        fingerprint, published_at)
      VALUES (:asset, :partition, :version, :runId, :publication, :generation, :supersedes,
        :fenced, :versioned, :storageRef, :files, :filesState, :recordCount, :verdict, :now,
        :fingerprint, :publishedAt)
      ON CONFLICT (asset, partition_name, version) DO UPDATE
      SET publication = :publication, generation = :generation, supersedes = :supersedes,
        files_state = :filesState, published_at = :publishedAt
      WHERE pipeline_version.publication IN ('BLOCKED', 'PUBLISHING')
        AND pipeline_version.generation IS NULL
      """;
  private static final String REPLACE =
      """
      UPDATE pipeline_version
      SET replaced_at = :now, files_state = CASE WHEN versioned THEN 'REPLACED' ELSE files_state END
      WHERE asset = :asset AND partition_name = :partition AND version = :version
      """;
  private static final String EXISTS =
      """
      SELECT count(*) > 0 FROM pipeline_version
      WHERE asset = :asset AND partition_name = :partition AND version = :version
      """;
  private static final String KNOWS =
      """
      SELECT count(*) > 0 FROM pipeline_version
      WHERE asset = :asset AND partition_name = :partition AND version = :version
        AND generation = :generation
      """;

  private static final String CONFIRM =
      """
      UPDATE pipeline_version
      SET publication = 'PUBLISHED', supersedes = :supersedes, storage_ref = :storageRef,
        published_at = :now
      WHERE asset = :asset AND partition_name = :partition AND version = :version
      """;
  private static final String SEALED =
      """
      SELECT v.storage_ref, v.versioned, v.record_count, v.fingerprint, f.files
      FROM pipeline_version v LEFT JOIN pipeline_file_list f ON f.version_id = v.id
      WHERE v.asset = :asset AND v.partition_name = :partition AND v.version = :version
      """;
  private static final String GENERATIONS =
      """
      SELECT partition_name, max(generation) AS last FROM pipeline_version
      WHERE asset = :asset AND generation IS NOT NULL GROUP BY partition_name
      """;

  private static final String LAST_GENERATION =
      """
      SELECT coalesce(max(generation), 0) FROM pipeline_version
      WHERE asset = :asset AND partition_name = :partition
      """;

  /**
   * A version that is about to be recorded.
   *
   * @param versioned whether its data will outlive its replacement
   */
  public record VersionDraft(
      GateSubmission.SubmittedVersion version,
      Optional<String> runId,
      GateVerdict verdict,
      boolean versioned) {}

  private VersionRepository() {}

  static void publish(
      StatementBatch writes, VersionDraft draft, long generation, Optional<String> replaces) {
    insert(writes, draft, Publication.PUBLISHED, Optional.of(generation), replaces);
    replace(writes, draft.version().slot(), replaces);
  }

  /** Records a version that a sink is to apply. Its generation is above void ones too. */
  public static void pend(StatementBatch writes, VersionDraft draft) {
    long last = lastGeneration(writes.tx(), draft.version().slot());
    insert(writes, draft, Publication.PUBLISHING, Optional.of(last + 1), Optional.empty());
  }

  /** The highest generation that a slot has had, or 0. */
  public static long lastGeneration(StoreTx tx, AssetSlot slot) {
    return SlotRepository.bind(tx.query(LAST_GENERATION), slot).mapTo(Long.class).one();
  }

  public static void confirm(
      StatementBatch writes,
      AssetSlot slot,
      String version,
      String storageRef,
      Optional<String> replaces) {
    SlotRepository.bind(writes.add(CONFIRM), slot)
        .bind("version", version)
        .bind("supersedes", replaces)
        .bind("storageRef", storageRef)
        .bind("now", writes.tx().now());
    replace(writes, slot, replaces);
  }

  /** Records a version that readers do not get. */
  public static void withhold(StatementBatch writes, VersionDraft draft, Publication publication) {
    insert(writes, draft, publication, Optional.empty(), Optional.empty());
  }

  public static boolean exists(StoreTx tx, AssetSlot slot, String version) {
    return SlotRepository.bind(tx.query(EXISTS), slot)
        .bind("version", version)
        .mapTo(Boolean.class)
        .one();
  }

  /** The version that readers of a slot get. */
  public static Optional<Materialization> current(StoreTx tx, AssetSlot slot) {
    return list(SlotRepository.bind(tx.query(CURRENT), slot)).stream().findFirst();
  }

  /** What a run holds back. Recording one of these again moves it on. */
  public static List<VersionDraft> held(StoreTx tx, String runId) {
    return tx.query(
            "SELECT * FROM pipeline_version WHERE run_id = :runId AND publication IN ('BLOCKED', 'PUBLISHING') ORDER BY id")
        .bind("runId", runId)
        .map(
            (row, context) ->
                new VersionDraft(
                    new GateSubmission.SubmittedVersion(
                        SlotRepository.read(row),
                        row.getString("version"),
                        true,
                        row.getString("storage_ref"),
                        JsonCodec.read(row.getString("files"), FileTotals.class),
                        ResultColumns.number(row, "record_count"),
                        row.getString("fingerprint"),
                        Optional.empty()),
                    Optional.of(runId),
                    JsonCodec.read(row.getString("verdict"), GateVerdict.class),
                    row.getBoolean("versioned")))
        .list();
  }

  /** A version as its sink sealed it. Only one of format 1 has the names of its files here. */
  public static Optional<Sink.Sealed> sealed(StoreTx tx, AssetSlot slot, String version) {
    return SlotRepository.bind(tx.query(SEALED), slot)
        .bind("version", SafeText.shorten(version, 200))
        .map(
            (row, context) ->
                new Sink.Sealed(
                    slot,
                    row.getString("storage_ref"),
                    new TreeMap<>(
                        JsonCodec.readMap(
                            ResultColumns.text(row, "files").orElse("{}"), Long.class)),
                    // A folder's rows were counted by its checks, and not by its seal.
                    row.getBoolean("versioned")
                        ? Optional.empty()
                        : ResultColumns.number(row, "record_count"),
                    row.getString("fingerprint")))
        .findOne();
  }

  /** Ends the versions that a run holds back, as REJECTED or SUPERSEDED. */
  public static void giveUp(StoreTx tx, String runId, Publication publication) {
    tx.inBatch(writes -> held(tx, runId).forEach(draft -> withhold(writes, draft, publication)));
  }

  /** Whether readers get a version of the run's that has been declared invalid. */
  public static boolean anyInvalid(StoreTx tx, String runId) {
    return tx.query(
            "SELECT count(*) > 0 FROM pipeline_version WHERE run_id = :runId AND invalid_at IS NOT NULL AND replaced_at IS NULL")
        .bind("runId", runId)
        .mapTo(Boolean.class)
        .one();
  }

  public static boolean knows(StoreTx tx, AssetSlot slot, Sink.Marker marker) {
    return marker.storeId().equals(StoreSchema.storeId(tx))
        && SlotRepository.bind(tx.query(KNOWS), slot)
            .bind("version", SafeText.shorten(marker.version(), 200))
            .bind("generation", marker.generation())
            .mapTo(Boolean.class)
            .one();
  }

  /** The last generation of each of an asset's slots that has had any, by its partition's name. */
  public static Map<String, Long> generations(StoreTx tx, String asset) {
    return tx.query(GENERATIONS)
        .bind("asset", asset)
        .map((row, context) -> Map.entry(row.getString("partition_name"), row.getLong("last")))
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  public static List<Materialization> ofRun(StoreTx tx, String runId) {
    return list(
        tx.query("SELECT * FROM pipeline_version WHERE run_id = :runId ORDER BY id")
            .bind("runId", runId));
  }

  /** Reads the rows of a query on {@code pipeline_version}. */
  public static List<Materialization> list(Query query) {
    return query.map((row, context) -> read(row)).list();
  }

  public static void replace(StatementBatch writes, AssetSlot slot, Optional<String> version) {
    if (version.isPresent()) {
      SlotRepository.bind(writes.add(REPLACE), slot)
          .bind("version", version)
          .bind("now", writes.tx().now());
    }
  }

  public static Materialization read(ResultSet row) throws SQLException {
    Publication publication = ResultColumns.constant(row, "publication", Publication.class);
    return new StoredVersion(
        SlotRepository.read(row),
        row.getString("version"),
        ResultColumns.text(row, "run_id"),
        publication,
        publication == Publication.PUBLISHED && ResultColumns.number(row, "replaced_at").isEmpty(),
        ResultColumns.text(row, "supersedes"),
        row.getBoolean("fenced"),
        row.getString("storage_ref"),
        Set.of("DEAD", "DELETED").contains(row.getString("files_state")),
        JsonCodec.read(row.getString("files"), FileTotals.class),
        ResultColumns.number(row, "record_count"),
        JsonCodec.read(row.getString("verdict"), GateVerdict.class),
        EpochMicros.toInstant(row.getLong("created_at")));
  }

  private static void insert(
      StatementBatch writes,
      VersionDraft draft,
      Publication publication,
      Optional<Long> generation,
      Optional<String> supersedes) {
    GateSubmission.SubmittedVersion version = draft.version();
    // A table's sink drops what it staged by itself, once the run's publication has ended.
    boolean givenUp = publication == Publication.SUPERSEDED || publication == Publication.REJECTED;
    String ifGivenUp = draft.versioned() ? "DEAD" : "DELETED";
    SlotRepository.bind(writes.add(INSERT), version.slot())
        .bind("version", version.version())
        .bind("runId", draft.runId())
        .bind("publication", publication.name())
        .bind("generation", generation)
        .bind("supersedes", supersedes)
        .bind("fenced", version.fenced())
        .bind("versioned", draft.versioned())
        .bind("storageRef", version.storageRef())
        .bind("files", JsonCodec.write(version.files()))
        .bind("filesState", givenUp ? ifGivenUp : "KEPT")
        .bind("recordCount", version.recordCount())
        .bind("fingerprint", version.fingerprint())
        .bind(
            "publishedAt",
            Optional.of(writes.tx().now()).filter(now -> publication == Publication.PUBLISHED))
        .bind("verdict", JsonCodec.write(draft.verdict()))
        .bind("now", writes.tx().now());
  }
}
