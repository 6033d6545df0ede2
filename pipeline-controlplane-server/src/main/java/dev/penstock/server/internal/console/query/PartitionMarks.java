package dev.penstock.server.internal.console.query;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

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
      SELECT s.asset, s.partition_name, v.run_id, v.record_count, v.invalid_at, v.created_at,
        (SELECT id FROM pipeline_run r WHERE r.run_id = v.run_id) AS run_row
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

  /** An {@link AssetState}, or why there is no newer version. The most urgent comes last. */
  public enum MarkKind {
    /** Its state was not computed. */
    PUBLISHED,
    FRESH,
    DEPRECATED,
    CANCELLED,
    READY,
    MATERIALIZING,
    WAITING,
    DEGRADED,
    PARTIAL,
    STALE,
    REJECTED,
    FAILED,
    BLOCKED,
    INVALID
  }

  /**
   * What the calendar shows for a partition.
   *
   * @param rows those of the version that gave the mark its kind
   * @param runId the partition's latest run
   * @param unpublished how that run stands, if it has not published
   */
  public record PartitionMark(
      MarkKind kind,
      String cause,
      Optional<Long> rows,
      Optional<String> runId,
      Optional<Enum<?>> unpublished) {
    PartitionMark(MarkKind kind, String cause, Optional<Long> rows, Optional<String> runId) {
      this(kind, cause, rows, runId, Optional.empty());
    }
  }

  /** A current version, which was made at that time, by the run of that row if it has one. */
  private record CurrentMark(
      AssetSlot slot, PartitionMark mark, Optional<Long> runRow, long createdAt) {
    boolean isOlderThan(UnpublishedRuns.OpenedRun run) {
      return runRow.map(id -> id < run.id()).orElse(createdAt <= run.openedAt());
    }
  }

  private final StoreDatabase database;
  private final String asset;
  private final PartitionTimeline timeline;

  public PartitionMarks(JdbcStore store, Asset asset) {
    database = store.database();
    this.asset = asset.name();
    timeline = new PartitionTimeline(asset.grain(), asset.timezone());
  }

  /** Some partitions that have a version or a run, in order, including the first and the last. */
  public List<Partition> ends() {
    return database.read(tx -> producer(tx).map(producer -> ends(tx, producer)).orElse(List.of()));
  }

  /** The marks by partition name. A partition with no version and no run is left out. */
  public Map<String, PartitionMark> between(Partition first, Partition last) {
    return database.read(
        tx -> producer(tx).map(producer -> marks(tx, producer, first, last)).orElse(Map.of()));
  }

  private List<Partition> ends(StoreTx tx, String producer) {
    return Stream.concat(
            tx.query(ENDS).bind("asset", asset).mapTo(String.class).list().stream(),
            UnpublishedRuns.outermostSlots(tx, producer).stream()
                .filter(slot -> slot.asset().equals(asset))
                .map(AssetSlot::partitionName))
        .filter(name -> !name.isEmpty())
        .sorted()
        .map(Partition::parse)
        .toList();
  }

  private Map<String, PartitionMark> marks(
      StoreTx tx, String producer, Partition first, Partition last) {
    Map<String, String> range =
        Map.of("asset", asset, "first", first.toString(), "last", last.toString());
    AssetStates states = new AssetStates(tx);
    Map<AssetSlot, CurrentMark> current = new HashMap<>();
    tx.query(PUBLISHED)
        .bindMap(range)
        .map((row, context) -> published(row, states, current.size() < MAX_STATES))
        .forEach(each -> current.put(each.slot(), each));
    Map<String, PartitionMark> marks = new HashMap<>();
    current.forEach((slot, each) -> marks.put(slot.partitionName(), each.mark()));
    tx.query(WITHHELD)
        .bindMap(range)
        .map((row, context) -> Map.entry(row.getString("partition_name"), withheld(row)))
        .forEach(mark -> marks.merge(mark.getKey(), mark.getValue(), PartitionMarks::moreUrgent));
    UnpublishedRuns.bySlot(tx, producer, timeline.interval(first).orElseThrow().start())
        .subMap(AssetSlot.of(asset, first), true, AssetSlot.of(asset, last), true)
        .forEach(
            (slot, latest) -> {
              CurrentMark held = current.get(slot);
              if (held == null || held.isOlderThan(latest) || latest.run().isActive()) {
                marks.compute(
                    slot.partitionName(),
                    (name, old) -> after(Optional.ofNullable(old), latest.run(), tx.now()));
              }
            });
    return marks;
  }

  /** Adds a later run. One that is writing or has failed also decides what the mark looks like. */
  private static PartitionMark after(Optional<PartitionMark> earlier, RunRow run, long now) {
    PartitionMark own = ofRun(run, now);
    boolean prevails =
        own.kind() == MarkKind.MATERIALIZING
            || (own.kind() == MarkKind.FAILED
                && earlier.filter(old -> old.kind() == MarkKind.INVALID).isEmpty());
    PartitionMark shown = prevails ? own : earlier.orElse(own);
    Optional<Long> rows =
        earlier
            .filter(old -> !prevails || old.kind() != MarkKind.BLOCKED)
            .flatMap(PartitionMark::rows);
    return new PartitionMark(
        shown.kind(),
        shown.cause(),
        rows,
        own.runId(),
        Optional.of(run.publication() == Publication.NONE ? run.status() : run.publication()));
  }

  /** A rejection needs no more action, so the mark of the version that readers have is kept. */
  private static PartitionMark moreUrgent(PartitionMark old, PartitionMark later) {
    return old.kind() == MarkKind.INVALID || later.kind() == MarkKind.REJECTED ? old : later;
  }

  private Optional<String> producer(StoreTx tx) {
    return tx.query(PRODUCER).bind("asset", asset).mapTo(String.class).findOne();
  }

  private static CurrentMark published(ResultSet row, AssetStates states, boolean computed)
      throws SQLException {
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
    return new CurrentMark(
        slot, mark, ResultColumns.number(row, "run_row"), row.getLong("created_at"));
  }

  private static PartitionMark withheld(ResultSet row) throws SQLException {
    return new PartitionMark(
        ResultColumns.constant(row, "publication", MarkKind.class),
        "the gate held its latest version back",
        ResultColumns.number(row, "record_count"),
        ResultColumns.text(row, "run_id"));
  }

  private static PartitionMark ofRun(RunRow run, long now) {
    BiFunction<MarkKind, String, PartitionMark> mark =
        (kind, cause) -> new PartitionMark(kind, cause, Optional.empty(), Optional.of(run.runId()));
    if (run.hasExpired(now)) {
      return mark.apply(MarkKind.WAITING, "the lease of its latest run ran out");
    }
    if (run.isActive()) {
      return mark.apply(MarkKind.MATERIALIZING, "a run is writing it");
    }
    if (run.status() == RunStatus.FAILED || run.publication() == Publication.VOID) {
      return mark.apply(MarkKind.FAILED, "its latest run failed");
    }
    return switch (run.status()) {
      case WAITING -> mark.apply(MarkKind.WAITING, "its latest run waits");
      case READY -> mark.apply(MarkKind.READY, "its latest run has yet to start");
      default -> mark.apply(MarkKind.CANCELLED, "its latest run was stopped");
    };
  }
}
