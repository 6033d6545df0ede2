package dev.penstock.controlplane.internal.jdbc.publication;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the store knows of one output of a run. All outputs are read in one round trip, after their
 * assets have been locked.
 *
 * @param held what the run's slots hold now; a slot that was never published has no entry
 * @param triggersRuns whether a publication starts any pipeline
 */
record OutputFacts(
    AssetLayout layout,
    AssetRow asset,
    Map<AssetSlot, SlotRepository.SlotRow> held,
    boolean triggersRuns) {
  private static final String ASSET =
      """
      SELECT *, EXISTS (SELECT 1 FROM pipeline_reader WHERE asset = :asset AND triggered) AS triggers_runs
      FROM pipeline_asset WHERE asset = :asset
      """;

  /** Reads each output, in the order of the run's plan. */
  static List<OutputFacts> read(StoreTx tx, RunRow run) {
    List<OutputFacts> outputs = new ArrayList<>();
    List<SlotRepository.SlotRow> rows = new ArrayList<>();
    StatementBatch reads = tx.batch();
    for (AssetLayout layout : run.plan().layouts()) {
      reads
          .add(ASSET)
          .bind("asset", layout.asset())
          .collectInto(
              outputs,
              (row, context) ->
                  new OutputFacts(
                      layout, AssetRow.read(row), Map.of(), row.getBoolean("triggers_runs")));
    }
    // One query for a range of slots would be planned anew each time, which costs more than these.
    run.plan().slots().forEach(slot -> SlotRepository.findInto(reads, slot, rows));
    reads.execute();
    if (outputs.size() < run.plan().layouts().size()) {
      throw new IllegalStateException("An output of run " + run.runId() + " was never declared");
    }
    Map<AssetSlot, SlotRepository.SlotRow> held = new HashMap<>();
    rows.forEach(row -> held.put(row.slot(), row));
    return outputs.stream()
        .map(it -> new OutputFacts(it.layout, it.asset, held, it.triggersRuns))
        .toList();
  }

  Optional<SlotRepository.SlotRow> held(AssetSlot slot) {
    return Optional.ofNullable(held.get(slot));
  }
}
