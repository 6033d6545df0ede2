package dev.penstock.controlplane.internal.jdbc.input;

import dev.penstock.controlplane.internal.jdbc.asset.DatasetNameSpelling;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.SnapshotRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.input.InputChoice.ChosenInput;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidSourceSearch.InputVersion;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidationRepository;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Finds the versions that a run can pin, and saves its pins and the inputs that it skips. */
public final class InputRepository {
  private static final String ADD_PIN =
      """
      INSERT INTO pipeline_pin (run_id, asset, partition_name, version, versioned, storage_ref, stream, events_from, events_until)
      VALUES (:runId, :asset, :partition, :version, :versioned, :storageRef, :stream, :eventsFrom, :eventsUntil)
      """;
  private static final String ADD_GAP =
      "INSERT INTO pipeline_gap (run_id, asset, partition_name) VALUES (:runId, :asset, :partition)";

  /** With a plain join, SQLite would begin at every version that those slots ever had. */
  private static final String CURRENT =
      """
      SELECT s.asset, s.partition_name, s.version, v.versioned OR v.steps IS NOT NULL AS versioned, v.fenced, v.storage_ref, v.invalid_at,
        (SELECT up.run_id FROM pipeline_pin up WHERE up.run_id = v.run_id AND up.suspect LIMIT 1) AS suspect_run
      FROM pipeline_slot s CROSS JOIN pipeline_version v
      WHERE s.asset = :asset AND s.partition_name BETWEEN :first AND :last
        AND v.asset = s.asset AND v.partition_name = s.partition_name AND v.version = s.version
      """;

  private static final String REWRITTEN =
      """
      SELECT p.asset, p.partition_name
      FROM pipeline_pin p JOIN pipeline_slot s USING (asset, partition_name)
      WHERE p.run_id = :runId AND NOT p.versioned AND (p.version <> s.version OR EXISTS (
        SELECT 1 FROM pipeline_version v
        WHERE v.asset = p.asset AND v.partition_name = p.partition_name
          AND v.publication = 'PUBLISHING'))
      LIMIT 1
      """;

  private InputRepository() {}

  /** The inputs that the run skipped since they were missing, sorted. */
  public static List<AssetSlot> gaps(StoreTx tx, String runId) {
    return tx.query("SELECT asset, partition_name FROM pipeline_gap WHERE run_id = :runId")
        .bind("runId", runId)
        .map((row, context) -> SlotRepository.read(row))
        .withStream(slots -> slots.sorted().toList());
  }

  /** Records where an external topic is, which only the worker that claims a run knows. */
  public static void nameTopic(StoreTx tx, StoredRun run, String asset, DatasetName name) {
    tx.update(
            "UPDATE pipeline_pin SET dataset = :dataset WHERE run_id = :runId AND asset = :asset AND dataset IS NULL")
        .bind("dataset", JsonCodec.write(name))
        .bind("runId", run.runId())
        .bind("asset", asset)
        .execute();
    tx.update(
            "UPDATE pipeline_input SET name = :name WHERE asset = :asset AND digest = :digest AND coalesce(name, '') <> :name")
        .bind("name", DatasetNameSpelling.dataset(name))
        .bind("asset", asset)
        .bind("digest", run.definitionDigest())
        .execute();
  }

  static List<ChosenInput> current(StoreTx tx, AssetLayout layout, String first, String last) {
    Optional<String> snapshot =
        layout.keepsSnapshots() ? SnapshotRepository.latest(tx, layout.asset()) : Optional.empty();
    return tx.query(CURRENT)
        .bindMap(Map.of("asset", layout.asset(), "first", first, "last", last))
        .map((row, context) -> chosen(row, row.getBoolean("fenced") ? snapshot : Optional.empty()))
        .list();
  }

  static Optional<Instant> lastPublished(StoreTx tx, String asset) {
    return tx.query("SELECT max(published_at) FROM pipeline_version WHERE asset = :asset")
        .bind("asset", asset)
        .mapTo(Instant.class)
        .findOne();
  }

  /** An input of the run that keeps no old versions, and has changed or is about to. */
  static Optional<AssetSlot> rewritten(StoreTx tx, String runId) {
    return tx.query(REWRITTEN)
        .bind("runId", runId)
        .map((row, context) -> SlotRepository.read(row))
        .findOne();
  }

  static void save(StoreTx tx, String runId, List<ChosenInput> chosen, List<AssetSlot> gaps) {
    gaps.forEach(
        gap -> SlotRepository.bind(tx.update(ADD_GAP), gap).bind("runId", runId).execute());
    if (chosen.isEmpty()) {
      return;
    }
    PreparedBatch batch = tx.prepareBatch(ADD_PIN);
    for (ChosenInput each : chosen) {
      Optional<Interval> events = each.pin().stream().flatMap(StreamPin::interval);
      SlotRepository.bind(batch, each.pin().slot())
          .bind("runId", runId)
          .bind("version", each.pin().version().orElse(null))
          .bind("versioned", each.versioned())
          .bind("storageRef", each.pin().storageRef())
          .bind("stream", each.pin().stream().map(JsonCodec::write).orElse(null))
          .bind("eventsFrom", events.map(it -> EpochMicros.of(it.start())).orElse(null))
          .bind("eventsUntil", events.map(it -> EpochMicros.of(it.end())).orElse(null))
          .add();
    }
    batch.execute();
  }

  private static ChosenInput chosen(ResultSet row, Optional<String> snapshot) throws SQLException {
    InputVersion version = InvalidationRepository.inputVersion(row);
    String storageRef = snapshot.orElse(row.getString("storage_ref"));
    PinnedInput pin =
        new PinnedInput(version.slot(), ResultColumns.text(row, "version"), storageRef);
    return new ChosenInput(pin, snapshot.isPresent() || row.getBoolean("versioned"), version);
  }
}
