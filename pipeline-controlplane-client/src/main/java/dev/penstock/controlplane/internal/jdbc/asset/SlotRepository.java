package dev.penstock.controlplane.internal.jdbc.asset;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch.BatchedStatement;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.statement.SqlStatement;

/**
 * Keeps the pointer from each slot (an asset's partition) to the version that readers get. Whoever
 * moves a pointer has locked its asset.
 */
public final class SlotRepository {
  private static final String HELD =
      """
      SELECT s.*, v.fenced, v.invalid_at FROM pipeline_slot s
      JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset AND s.partition_name = :partition
      """;

  private static final String ALL_HELD =
      """
      SELECT s.*, v.fenced, v.invalid_at FROM pipeline_slot s
      JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset ORDER BY s.partition_name
      """;
  private static final String UNSHOWN =
      """
      SELECT count(*) > 0 FROM pipeline_version v
      JOIN pipeline_slot s USING (asset, partition_name, version)
      WHERE v.run_id = :runId AND s.dirty
      """;
  private static final String POINT =
      """
      INSERT INTO pipeline_slot (asset, partition_name, generation, version, run_order, reach,
        interval_end, dirty)
      VALUES (:asset, :partition, :generation, :version, :order, :reach, :intervalEnd, :dirty)
      ON CONFLICT (asset, partition_name) DO UPDATE
      SET generation = :generation, version = :version, run_order = :order, reach = :reach,
        interval_end = CASE WHEN pipeline_slot.run_order = :order THEN pipeline_slot.interval_end ELSE :intervalEnd END,
        dirty = :dirty
      """;

  /** What a slot holds. */
  public record SlotRow(
      AssetSlot slot,
      long generation,
      String version,
      VersionRank rank,
      boolean fenced,
      boolean dirty,
      boolean invalid) {
    public PublicationStore.SlotPointer shownBy(String storeId) {
      return new PublicationStore.SlotPointer(
          slot, new Sink.Marker(storeId, generation, version, rank.reach()), dirty);
    }
  }

  private SlotRepository() {}

  public static AssetSlot read(ResultSet row) throws SQLException {
    return new AssetSlot(row.getString("asset"), row.getString("partition_name"));
  }

  public static BatchedStatement bind(BatchedStatement statement, AssetSlot slot) {
    return statement.bind("asset", slot.asset()).bind("partition", slot.partitionName());
  }

  /** Binds {@code :asset} and {@code :partition}. */
  public static <S extends SqlStatement<S>> S bind(S statement, AssetSlot slot) {
    return statement.bind("asset", slot.asset()).bind("partition", slot.partitionName());
  }

  public static Optional<SlotRow> find(StoreTx tx, AssetSlot slot) {
    return bind(tx.query(HELD), slot).map((row, context) -> pointer(row)).findOne();
  }

  /** Like {@link #find}, as part of a batch. */
  public static void findInto(StatementBatch reads, AssetSlot slot, List<SlotRow> found) {
    bind(reads.add(HELD), slot).collectInto(found, (row, context) -> pointer(row));
  }

  /** Whether a run has published a version that its sink has yet to show to readers. */
  public static boolean awaitsShowing(StoreTx tx, String runId) {
    return tx.query(UNSHOWN).bind("runId", runId).mapTo(Boolean.class).one();
  }

  public static List<SlotRow> all(StoreTx tx, String asset) {
    return tx.query(ALL_HELD).bind("asset", asset).map((row, context) -> pointer(row)).list();
  }

  /** Records a version as the next generation of its slot. */
  public static void publish(
      StatementBatch writes,
      VersionRepository.VersionDraft draft,
      Optional<SlotRow> held,
      VersionRank rank,
      Optional<Interval> interval) {
    GateSubmission.SubmittedVersion version = draft.version();
    long generation = held.map(SlotRow::generation).orElse(0L) + 1;
    VersionRepository.publish(writes, draft, generation, held.map(SlotRow::version));
    point(
        writes,
        new SlotRow(
            version.slot(),
            generation,
            version.version(),
            rank,
            version.fenced(),
            version.fenced(),
            false),
        interval);
  }

  /** A slot that keeps its rank also keeps the interval that goes with it. */
  public static void point(StatementBatch writes, SlotRow next, Optional<Interval> interval) {
    bind(writes.add(POINT), next.slot())
        .bind("generation", next.generation())
        .bind("version", next.version())
        .bind("order", next.rank().order())
        .bind("reach", next.rank().reach())
        .bind("intervalEnd", interval.map(covered -> EpochMicros.of(covered.end())))
        .bind("dirty", next.dirty());
  }

  public static void raise(StoreTx tx, AssetSlot slot, VersionRank rank) {
    bind(
            tx.update(
                "UPDATE pipeline_slot SET run_order = :order, reach = :reach WHERE asset = :asset AND partition_name = :partition"),
            slot)
        .bind("order", rank.order())
        .bind("reach", rank.reach())
        .execute();
  }

  private static SlotRow pointer(ResultSet row) throws SQLException {
    return new SlotRow(
        read(row),
        row.getLong("generation"),
        row.getString("version"),
        new VersionRank(ResultColumns.number(row, "reach"), row.getLong("run_order")),
        row.getBoolean("fenced"),
        row.getBoolean("dirty"),
        row.getObject("invalid_at") != null);
  }
}
