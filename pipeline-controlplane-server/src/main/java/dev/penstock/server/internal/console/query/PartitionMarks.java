package dev.penstock.server.internal.console.query;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.AssetStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Tells the calendar what became of each partition of an asset, even one that was never published.
 */
public final class PartitionMarks {
  /** Each state takes several queries. This covers a year of days, or a month of hours. */
  public static final int MAX_STATES = 750;

  private static final String PRODUCER =
      """
      SELECT coalesce(producer, '') FROM pipeline_asset
      WHERE asset = :asset AND (producer IS NULL OR {scope producer})
      """;

  private static final String ENDS =
      """
      SELECT coalesce(min(partition_name), '') FROM pipeline_version WHERE asset = :asset
      UNION ALL SELECT coalesce(max(partition_name), '') FROM pipeline_version WHERE asset = :asset
      """;

  private static final String PUBLISHED =
      """
      SELECT s.asset, s.partition_name, v.run_id, v.record_count, v.invalid_at
      FROM pipeline_slot s JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset AND s.partition_name BETWEEN :first AND :last
      ORDER BY s.partition_name DESC
      """;

  private static final String WITHHELD =
      """
      SELECT v.partition_name, v.run_id, v.record_count, v.publication FROM pipeline_version v
      WHERE v.asset = :asset AND v.partition_name BETWEEN :first AND :last
        AND v.publication IN ('BLOCKED', 'REJECTED') AND v.id > coalesce(
          (SELECT c.id FROM pipeline_slot s JOIN pipeline_version c USING (asset, partition_name, version)
           WHERE s.asset = v.asset AND s.partition_name = v.partition_name), 0)
      ORDER BY v.partition_name, v.id
      """;

  private static final String FAILED =
      "SELECT * FROM (%s) r WHERE pipeline_id = :producer AND publication <> 'BLOCKED' ORDER BY id DESC"
          .formatted(OutstandingWork.TROUBLED);

  private static final String ACTIVE =
      """
      SELECT * FROM pipeline_run
      WHERE (status = 'RUNNING' OR publication = 'PUBLISHING') AND pipeline_id = :producer
      """;

  /** An {@link AssetState}, or why there is no newer version. The most urgent comes last. */
  public enum MarkKind {
    /** Its state was not computed. */
    PUBLISHED,
    FRESH,
    DEPRECATED,
    MATERIALIZING,
    DEGRADED,
    PARTIAL,
    STALE,
    REJECTED,
    FAILED,
    BLOCKED,
    INVALID
  }

  /** The row count and the run belong to the version or run that gave the mark its kind. */
  public record PartitionMark(
      MarkKind kind, String cause, Optional<Long> rows, Optional<String> runId) {}

  private final StoreDatabase database;
  private final String asset;

  public PartitionMarks(JdbcStore store, String asset) {
    database = store.database();
    this.asset = asset;
  }

  /** The first and the last partition that has any version; empty if there is none. */
  public List<Partition> ends() {
    return database.read(
        tx ->
            producer(tx).isEmpty()
                ? List.<Partition>of()
                : tx.query(ENDS).bind("asset", asset).mapTo(String.class).list().stream()
                    .filter(name -> !name.isEmpty())
                    .sorted()
                    .map(Partition::parse)
                    .toList());
  }

  /** The marks by partition name. A partition with no version and no run is left out. */
  public Map<String, PartitionMark> between(Partition first, Partition last) {
    AssetSlot from = AssetSlot.of(asset, first);
    AssetSlot to = AssetSlot.of(asset, last);
    return database.read(
        tx -> producer(tx).map(producer -> marks(tx, producer, from, to)).orElse(Map.of()));
  }

  private Map<String, PartitionMark> marks(
      StoreTx tx, String producer, AssetSlot from, AssetSlot to) {
    Map<String, String> range =
        Map.of("asset", asset, "first", from.partitionName(), "last", to.partitionName());
    Map<String, PartitionMark> marks = new HashMap<>();
    AssetStates states = new AssetStates(tx);
    tx.query(PUBLISHED)
        .bindMap(range)
        .map((row, context) -> published(row, states, marks.size() < MAX_STATES))
        .forEach(mark -> marks.put(mark.getKey(), mark.getValue()));
    tx.query(WITHHELD)
        .bindMap(range)
        .map((row, context) -> Map.entry(row.getString("partition_name"), withheld(row)))
        .forEach(mark -> marks.merge(mark.getKey(), mark.getValue(), PartitionMarks::moreUrgent));
    writers(tx, FAILED, producer)
        .subMap(from, true, to, true)
        .forEach(
            (slot, runId) ->
                marks.putIfAbsent(
                    slot.partitionName(), ofRun(MarkKind.FAILED, "its run failed", runId)));
    Map<AssetSlot, String> active = writers(tx, ACTIVE, producer).subMap(from, true, to, true);
    active.keySet().removeIf(slot -> states.of(slot).state() != AssetState.MATERIALIZING);
    active.forEach(
        (slot, runId) ->
            marks.put(
                slot.partitionName(), ofRun(MarkKind.MATERIALIZING, "a run is writing it", runId)));
    return marks;
  }

  /** A rejection needs no more action, so the mark of the version that readers have is kept. */
  private static PartitionMark moreUrgent(PartitionMark old, PartitionMark later) {
    return old.kind() == MarkKind.INVALID || later.kind() == MarkKind.REJECTED ? old : later;
  }

  private Optional<String> producer(StoreTx tx) {
    return tx.query(PRODUCER).bind("asset", asset).mapTo(String.class).findOne();
  }

  /** Each slot that the query's runs were to write, with the first of those runs. */
  private static NavigableMap<AssetSlot, String> writers(StoreTx tx, String sql, String producer) {
    NavigableMap<AssetSlot, String> slots = new TreeMap<>();
    tx.query(sql)
        .bind("producer", producer)
        .map((row, context) -> RunRow.read(row))
        .forEach(run -> run.plan().slots().forEach(slot -> slots.putIfAbsent(slot, run.runId())));
    return slots;
  }

  private static Map.Entry<String, PartitionMark> published(
      ResultSet row, AssetStates states, boolean computed) throws SQLException {
    AssetSlot slot = SlotRepository.read(row);
    Optional<Long> rows = ResultColumns.number(row, "record_count");
    Optional<String> runId = ResultColumns.text(row, "run_id");
    PartitionMark mark;
    if (computed) {
      AssetStatus status = states.of(slot);
      mark =
          new PartitionMark(MarkKind.valueOf(status.state().name()), status.cause(), rows, runId);
    } else if (ResultColumns.number(row, "invalid_at").isPresent()) {
      mark = new PartitionMark(MarkKind.INVALID, "invalidated", rows, runId);
    } else {
      mark = new PartitionMark(MarkKind.PUBLISHED, "open the day for its state", rows, runId);
    }
    return Map.entry(slot.partitionName(), mark);
  }

  private static PartitionMark withheld(ResultSet row) throws SQLException {
    return new PartitionMark(
        ResultColumns.constant(row, "publication", MarkKind.class),
        "the gate held its latest version back",
        ResultColumns.number(row, "record_count"),
        ResultColumns.text(row, "run_id"));
  }

  private static PartitionMark ofRun(MarkKind kind, String cause, String runId) {
    return new PartitionMark(kind, cause, Optional.empty(), Optional.of(runId));
  }
}
