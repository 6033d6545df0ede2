package dev.penstock.controlplane.internal.jdbc.publication;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the store knows of one output of a run, read in one query after its asset has been locked.
 *
 * @param held what the run's slots hold now; a slot that was never published has no entry
 * @param triggersRuns whether a publication starts any pipeline
 */
record OutputFacts(
    AssetLayout layout,
    AssetRow asset,
    Map<AssetSlot, SlotRepository.SlotRow> held,
    boolean triggersRuns) {
  /** It has one row for each slot that holds something, or a single row with no slot. */
  private static final String QUERY =
      """
      SELECT a.*, s.partition_name, s.generation, s.version, s.reach, s.run_order, s.dirty,
        v.fenced, v.invalid_at,
        EXISTS (SELECT 1 FROM pipeline_reader WHERE asset = :asset AND triggered) AS triggers_runs
      FROM pipeline_asset a
      LEFT JOIN pipeline_slot s ON s.asset = a.asset AND s.partition_name BETWEEN :first AND :last
      LEFT JOIN pipeline_version v
        ON v.asset = s.asset AND v.partition_name = s.partition_name AND v.version = s.version
      WHERE a.asset = :asset
      """;

  /** Reads each output, in the order of the run's plan. */
  static List<OutputFacts> read(StoreTx tx, RunRow run) {
    return run.plan().layouts().stream().map(layout -> read(tx, run, layout)).toList();
  }

  private static OutputFacts read(StoreTx tx, RunRow run, AssetLayout layout) {
    List<String> partitions =
        run.plan().slots().stream()
            .filter(slot -> slot.asset().equals(layout.asset()))
            .map(AssetSlot::partitionName)
            .toList();
    Map<AssetSlot, SlotRepository.SlotRow> held = new HashMap<>();
    return tx.query(QUERY)
        .bind("asset", layout.asset())
        .bind("first", partitions.stream().min(Comparator.naturalOrder()))
        .bind("last", partitions.stream().max(Comparator.naturalOrder()))
        .map(
            (row, context) -> {
              if (row.getString("version") != null) {
                held.put(SlotRepository.read(row), SlotRepository.pointer(row));
              }
              return new OutputFacts(
                  layout, AssetRow.read(row), held, row.getBoolean("triggers_runs"));
            })
        .list()
        .get(0);
  }

  Optional<SlotRepository.SlotRow> held(AssetSlot slot) {
    return Optional.ofNullable(held.get(slot));
  }
}
