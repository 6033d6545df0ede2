package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Materialization;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.statement.Query;

/**
 * The queue between a publication and the pipelines that it starts. A triggered run has the key of
 * any other for its interval, so seven days that arrive together make one weekly run.
 */
public final class AssetTriggers {
  private static final String FIRE =
      "INSERT INTO pipeline_trigger (pipeline_id, asset, partition_name) VALUES (:id, :asset, :partition)";

  private static final String HAS_CURRENT =
      """
      SELECT count(*) > 0 FROM pipeline_pin p JOIN pipeline_slot s USING (asset, partition_name, version)
      WHERE p.run_id = :runId AND p.asset = :asset AND p.partition_name = :partition
      """;

  private final StoreTx tx;
  private final StoredDeployment deployed;
  private final AssetSlot slot;

  private AssetTriggers(StoreTx tx, StoredDeployment deployed, AssetSlot slot) {
    this.tx = tx;
    this.deployed = deployed;
    this.slot = slot;
  }

  /** The slots are of one asset, and have just been published. */
  public static void fire(StatementBatch writes, List<AssetSlot> slots) {
    for (String reader : triggered(writes.tx(), slots.get(0).asset())) {
      slots.forEach(slot -> SlotRepository.bind(writes.add(FIRE), slot).bind("id", reader));
    }
  }

  public static List<Long> queued(StoreTx tx) {
    return tx.query("SELECT id FROM pipeline_trigger WHERE {scope pipeline_id} ORDER BY id")
        .mapTo(Long.class)
        .list();
  }

  /** Returns whether it left the queue. It stays while a run with older input is under way. */
  public static boolean take(StoreTx tx, long id) {
    Optional<Map.Entry<String, AssetSlot>> row =
        tx.lockFreeRows("SELECT * FROM pipeline_trigger WHERE id = :id")
            .bind("id", id)
            .map((found, context) -> Map.entry(found.getString("pipeline_id"), SlotRepository.read(found)))
            .findOne();
    if (row.isEmpty()) {
      return false;
    }
    String pipelineId = row.get().getKey();
    AssetSlot slot = row.get().getValue();
    boolean served =
        DeploymentRepository.find(tx, pipelineId)
            .filter(deployed -> triggered(tx, slot.asset()).contains(pipelineId))
            .map(deployed -> new AssetTriggers(tx, deployed, slot).serve())
            .orElse(true);
    if (served) {
      tx.update("DELETE FROM pipeline_trigger WHERE id = :id").bind("id", id).execute();
      AuditTrail.change(tx, "schedule.triggered", pipelineId, "by " + slot);
    }
    return served;
  }

  private static List<String> triggered(StoreTx tx, String asset) {
    return tx.query("SELECT pipeline_id FROM pipeline_reader WHERE asset = :asset AND triggered")
        .bind("asset", asset).mapTo(String.class).list();
  }

  private boolean serve() {
    boolean served = true;
    for (Optional<Interval> interval : intervals()) {
      served &= serve(interval);
    }
    return served;
  }

  private boolean serve(Optional<Interval> interval) {
    PipelineSpec spec = deployed.spec();
    String key =
        NewRun.key(spec.pipelineId(), interval, spec.schedule().parameters(), Optional.empty());
    Optional<RunRow> latest = RunRepository.lockLatest(tx, key);
    if (latest.isPresent()) {
      RunRow run = latest.get();
      boolean underWay = !run.status().isFinal() || run.isActive();
      boolean reads =
          run.attempt() == 0
              ? underWay
              : SlotRepository.bind(tx.query(HAS_CURRENT), slot)
                  .bind("runId", run.runId())
                  .mapTo(Boolean.class)
                  .one();
      if (reads || underWay) {
        RunRepository.schedule(tx, run);
        return reads;
      }
    }
    new NewRun(
            tx,
            spec,
            deployed.definition().folder().toString(),
            interval,
            spec.schedule().parameters())
        .due()
        .open(key, latest, Reason.ASSET_TRIGGERED, slot + " was published");
    return true;
  }

  /** The pipeline's intervals that overlap what the publication covers, oldest first. */
  private List<Optional<Interval>> intervals() {
    PipelineSpec spec = deployed.spec();
    PartitionTimeline source = AssetRepository.get(tx, slot.asset()).layout().timeline();
    Optional<Interval> covered =
        slot.partition()
            .flatMap(source::interval)
            .or(
                () ->
                    VersionRepository.current(tx, slot)
                        .flatMap(Materialization::runId)
                        .flatMap(id -> RunRepository.find(tx, id))
                        .flatMap(RunRow::interval)
                        .map(
                            interval ->
                                new Interval(interval.end().minusNanos(1), interval.end())));
    if (covered.isEmpty()) {
      boolean needsTime =
          spec.outputs().stream().anyMatch(output -> output.partitionKey().isPresent())
              || spec.inputs().stream()
                  .anyMatch(
                      input ->
                          !input.snapshot()
                              && AssetRepository.find(tx, input.asset())
                                  .flatMap(asset -> asset.layout().partitionKey())
                                  .isPresent());
      return List.of(
          needsTime
              ? Optional.of(spec.schedule().covered(spec.timeline(), EpochMicros.toInstant(tx.now())))
              : Optional.empty());
    }
    return spec.timeline().partitions("time", covered.get(), 0).stream()
        .map(spec.timeline()::interval)
        .toList();
  }
}
