package dev.penstock.controlplane.internal.jdbc.publication;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.FileManifest;
import dev.penstock.runtime.store.Publication;
import java.util.List;
import java.util.Optional;

/** The statements with which {@link AdoptionRecorder} records a version that no run here made. */
final class AdoptionRepository {
  private static final String OPEN_RUNS =
      """
      SELECT run_id FROM pipeline_run
      WHERE pipeline_id = :producer AND (ended_at IS NULL OR publication = 'BLOCKED') AND attempt > 0
      UNION SELECT run_id FROM pipeline_version WHERE asset = :asset AND publication = 'PUBLISHING'
      ORDER BY run_id
      """;

  // The store may already have the version. If it has it as withheld, the link to its run is
  // dropped, since that run's record does not explain why readers have it.
  private static final String RECORD =
      """
      INSERT INTO pipeline_version
        (asset, partition_name, version, publication, generation, supersedes, fenced, versioned,
         storage_ref, files, files_state, verdict, fingerprint, adopted_from, created_at, published_at)
      VALUES
        (:asset, :partition, :version, :publication, :generation, :supersedes, TRUE, :versioned,
         :storageRef, :files, :filesState, :verdict, :fingerprint, :from, :now, :publishedAt)
      ON CONFLICT (asset, partition_name, version) DO UPDATE SET
        run_id = CASE WHEN pipeline_version.publication = :publication THEN pipeline_version.run_id END,
        supersedes = coalesce(pipeline_version.supersedes, :supersedes),
        published_at = coalesce(pipeline_version.published_at, :publishedAt),
        publication = :publication, generation = :generation, storage_ref = :storageRef,
        files_state = :filesState, adopted_from = :from, replaced_at = NULL, deleted_at = NULL
      """;

  /** A folder of format 1 has no manifest to be verified by. */
  private static final String LIST_FILES =
      """
      INSERT INTO pipeline_file_list (version_id, files)
      SELECT id, :files FROM pipeline_version
      WHERE asset = :asset AND partition_name = :partition AND version = :version
      ON CONFLICT DO NOTHING
      """;

  private AdoptionRepository() {}

  static List<String> openRuns(StoreTx tx, String producer, String asset) {
    return tx.query(OPEN_RUNS)
        .bind("producer", producer)
        .bind("asset", asset)
        .mapTo(String.class)
        .list();
  }

  static void record(
      StoreTx tx,
      AssetLayout layout,
      MarkerTakeover.FoundMarker found,
      long generation,
      Optional<String> replaces,
      boolean isVoid) {
    AssetSlot slot = found.slot();
    SlotRepository.bind(tx.update(RECORD), slot)
        .bind("version", found.version())
        .bind("publication", (isVoid ? Publication.VOID : Publication.PUBLISHED).name())
        .bind("generation", generation)
        .bind("supersedes", replaces)
        .bind("versioned", !layout.isInPlace())
        .bind("storageRef", found.data().storageRef())
        .bind("files", JsonCodec.write(FileTotals.of(found.data().files())))
        .bind("filesState", isVoid ? "DELETED" : "KEPT")
        .bind("verdict", JsonCodec.write(GateVerdict.UNCHECKED))
        .bind("fingerprint", found.data().fingerprint())
        .bind("from", found.adoptedFrom())
        .bind("now", tx.now())
        .bind("publishedAt", Optional.of(tx.now()).filter(now -> !isVoid))
        .execute();
    if (!found.data().files().isEmpty() && !FileManifest.isDigest(found.data().fingerprint())) {
      SlotRepository.bind(tx.update(LIST_FILES), slot)
          .bind("version", found.version())
          .bind("files", JsonCodec.write(found.data().files()))
          .execute();
    }
  }
}
