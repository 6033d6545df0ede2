package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Columns;
import dev.penstock.controlplane.internal.db.Micros;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.internal.json.Json;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.StoredVersion;
import dev.penstock.runtime.internal.model.Verdict;
import dev.penstock.runtime.internal.protocol.Submission;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.spi.Sink;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.statement.Query;

/** Every version that was ever submitted or recorded. */
final class Versions {
  private static final String INSERT =
      """
      INSERT INTO pipeline_version (asset, partition_name, version, run_id, publication,
        generation, supersedes, fenced, storage_ref, files, files_state, record_count, verdict,
        created_at)
      VALUES (:asset, :partition, :version, :runId, :publication, :generation, :supersedes,
        :fenced, :storageRef, :files, :filesState, :recordCount, :verdict, :now)
      """;
  private static final String REPLACE =
      """
      UPDATE pipeline_version
      SET replaced_at = :now, files_state = CASE WHEN fenced THEN 'REPLACED' ELSE files_state END
      WHERE asset = :asset AND partition_name = :partition AND version = :version
        AND namespace = ''
      """;
  private static final String KNOWS =
      """
      SELECT count(*) > 0 FROM pipeline_version
      WHERE asset = :asset AND partition_name = :partition AND version = :version
        AND generation = :generation
      """;

  /** A version that is about to be recorded. */
  record Draft(Submission.Version version, Optional<String> runId, Verdict verdict) {}

  private Versions() {}

  static void publish(Tx tx, Draft draft, long generation, Optional<String> replaces) {
    insert(tx, draft, Publication.PUBLISHED, Optional.of(generation), replaces);
    if (replaces.isPresent()) {
      Slots.bind(tx.update(REPLACE), draft.version().slot())
          .bind("version", replaces.get())
          .bind("now", tx.now())
          .execute();
    }
  }

  /** Records a version that readers do not get. */
  static void withhold(Tx tx, Draft draft, Publication publication) {
    insert(tx, draft, publication, Optional.empty(), Optional.empty());
  }

  static boolean knows(Tx tx, String storeId, Slot slot, Sink.Marker marker) {
    return marker.storeId().equals(storeId)
        && Slots.bind(tx.query(KNOWS), slot)
            .bind("version", Plain.shorten(marker.version(), 200))
            .bind("generation", marker.generation())
            .mapTo(Boolean.class)
            .one();
  }

  static List<Materialization> ofRun(Tx tx, String runId) {
    return list(
        tx.query("SELECT * FROM pipeline_version WHERE run_id = :runId ORDER BY id")
            .bind("runId", runId));
  }

  /** Reads the rows of a query on {@code pipeline_version}. */
  static List<Materialization> list(Query query) {
    return query.map((row, context) -> read(row)).list();
  }

  private static Materialization read(ResultSet row) throws SQLException {
    Publication publication = Columns.constant(row, "publication", Publication.class);
    return new StoredVersion(
        Slots.read(row),
        row.getString("version"),
        Columns.text(row, "run_id"),
        publication,
        publication == Publication.PUBLISHED && Columns.number(row, "replaced_at").isEmpty(),
        Columns.text(row, "supersedes"),
        row.getBoolean("fenced"),
        row.getString("storage_ref"),
        Set.of("DEAD", "DELETED").contains(row.getString("files_state")),
        Json.readMap(row.getString("files"), Long.class),
        Columns.number(row, "record_count"),
        Json.read(row.getString("verdict"), Verdict.class),
        Micros.toInstant(row.getLong("created_at")));
  }

  private static void insert(
      Tx tx,
      Draft draft,
      Publication publication,
      Optional<Long> generation,
      Optional<String> supersedes) {
    Submission.Version version = draft.version();
    Slots.bind(tx.update(INSERT), version.slot())
        .bind("version", version.version())
        .bind("runId", draft.runId())
        .bind("publication", publication.name())
        .bind("generation", generation)
        .bind("supersedes", supersedes)
        .bind("fenced", version.fenced())
        .bind("storageRef", version.storageRef())
        .bind("files", Json.write(version.files()))
        .bind("filesState", publication == Publication.SUPERSEDED ? "DEAD" : "KEPT")
        .bind("recordCount", version.recordCount())
        .bind("verdict", Json.write(draft.verdict()))
        .bind("now", tx.now())
        .execute();
  }
}
