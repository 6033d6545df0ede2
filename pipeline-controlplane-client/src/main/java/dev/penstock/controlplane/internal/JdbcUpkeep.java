package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Columns;
import dev.penstock.controlplane.internal.db.Database;
import dev.penstock.controlplane.internal.db.Journal;
import dev.penstock.controlplane.internal.db.Schema;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.controlplane.internal.sql.Row;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.model.Fault;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.StoredRun;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Pending;
import dev.penstock.runtime.internal.protocol.Takeover;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Publication;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** {@link Upkeep}. */
record JdbcUpkeep(Database database, RunRecords records) implements Upkeep {
  private static final String EXPIRED =
      """
      SELECT run_id FROM pipeline_run
      WHERE ended_at IS NULL AND status = 'RUNNING' AND lease_until <= :now AND {scope pipeline_id}
      """;
  private static final String PUBLISHING =
      """
      SELECT DISTINCT run_id FROM pipeline_version v WHERE publication = 'PUBLISHING'
        AND {scope (SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = v.run_id)}
      """;
  private static final String PRODUCED =
      "SELECT * FROM pipeline_asset WHERE producer IS NOT NULL AND {scope producer} ORDER BY asset";
  private static final String DIRTY =
      """
      SELECT * FROM pipeline_asset WHERE asset IN (SELECT asset FROM pipeline_slot WHERE dirty)
        AND producer IS NOT NULL AND {scope producer}
      """;
  private static final String STANDING =
      """
      SELECT a.outcome, r.publication,
        EXISTS (SELECT 1 FROM pipeline_version WHERE version = :id AND adopted_from IS NOT NULL) AS adopted
      FROM pipeline_attempt a JOIN pipeline_run r USING (run_id) WHERE a.attempt_id = :id
      """;
  private static final String SHOWN =
      """
      UPDATE pipeline_slot SET dirty = FALSE
      WHERE asset = :asset AND partition_name = :partition
        AND generation = :generation
      """;
  private static final String UNNEEDED =
      """
      SELECT v.id FROM pipeline_asset a
      JOIN pipeline_version v ON v.asset = a.asset AND v.files_state = 'REPLACED'
        AND v.replaced_at <= :now - a.retain_micros
      JOIN pipeline_slot s ON s.asset = v.asset AND s.partition_name = v.partition_name
      WHERE a.asset = :asset AND v.generation <= s.generation - a.retain_versions
        AND NOT EXISTS (
          SELECT 1 FROM pipeline_pin p JOIN pipeline_run r ON r.run_id = p.run_id
          WHERE p.version = v.version AND p.partition_name = v.partition_name
            AND p.asset = v.asset AND (r.ended_at IS NULL OR r.publication = 'BLOCKED'))
      """;
  private static final String DELETED =
      """
      UPDATE pipeline_version SET files_state = 'DELETED'
      WHERE asset = :asset AND partition_name = :partition AND version = :version
        AND files_state = 'DEAD'
      """;

  @Override
  public List<StoredRun> endExpiredAttempts() {
    List<String> expired =
        database.read(tx -> tx.query(EXPIRED).bind("now", tx.now()).mapTo(String.class).list());
    return expired.stream().flatMap(id -> database.write(tx -> expire(tx, id)).stream()).toList();
  }

  @Override
  public List<Layout> layouts() {
    return layoutsOf(PRODUCED);
  }

  @Override
  public List<Layout> dirtyLayouts() {
    return layoutsOf(DIRTY);
  }

  @Override
  public List<Slot> dirtySlots(String asset) {
    return database.read(
        tx ->
            tx.query(
                    "SELECT asset, partition_name FROM pipeline_slot WHERE asset = :asset AND dirty")
                .bind("asset", asset)
                .map(Slots::read)
                .list());
  }

  @Override
  public Optional<Pointer> pointer(Slot slot) {
    return database.read(
        tx ->
            Slots.find(tx, slot)
                .filter(Slots.Pointer::fenced)
                .map(
                    held ->
                        new Pointer(
                            new Sink.Marker(
                                Schema.storeId(tx),
                                held.generation(),
                                held.version(),
                                Optional.empty()),
                            held.dirty())));
  }

  @Override
  public Optional<Layout> layout(String asset) {
    return database
        .read(tx -> AssetRow.find(tx, asset))
        .filter(AssetRow::locationFixed)
        .map(AssetRow::layout);
  }

  @Override
  public boolean knows(Slot slot, Sink.Marker marker) {
    return database.read(tx -> Versions.knows(tx, slot, marker));
  }

  @Override
  public boolean shown(Slot slot, long generation) {
    return database.write(
        tx -> Slots.bind(tx.update(SHOWN), slot).bind("generation", generation).execute() == 1);
  }

  @Override
  public Map<String, Standing> standings(Set<String> attemptIds) {
    return database.read(
        tx -> {
          Map<String, Standing> standings = new HashMap<>();
          for (String id : attemptIds) {
            tx.query(STANDING)
                .bind("id", id)
                .map(row -> standing(row))
                .findOne()
                .ifPresent(standing -> standings.put(id, standing));
          }
          return standings;
        });
  }

  @Override
  public List<String> publishing() {
    return database.read(tx -> tx.query(PUBLISHING).mapTo(String.class).list());
  }

  @Override
  public Optional<Pending> pending(String runId) {
    return database.read(
        tx -> RunRow.find(tx, runId).flatMap(run -> new Publishing(tx, run).pending()));
  }

  @Override
  public StoredRun confirm(String runId) {
    return endPublishing(runId, Publishing::confirm);
  }

  @Override
  public StoredRun abandon(String runId, Fault cause) {
    return endPublishing(runId, publishing -> publishing.abandon(cause));
  }

  @Override
  public List<Dead> retire(String asset) {
    // Most launches have nothing to retire, and take no lock to learn so.
    return database
        .read(tx -> Optional.of(dead(tx, asset)).filter(dead -> unneeded(tx, asset).isEmpty()))
        .orElseGet(() -> database.write(tx -> retire(tx, asset)));
  }

  @Override
  public boolean deleted(Dead dead) {
    return database.write(
        tx -> {
          if (Slots.bind(tx.update(DELETED), dead.slot()).bind("version", dead.version()).execute()
              == 0) {
            return false;
          }
          String what = "version " + dead.version() + " of " + Slot.range(List.of(dead.slot()));
          Journal.change(tx, "asset.cleaned", dead.slot().asset(), what);
          return true;
        });
  }

  @Override
  public Set<String> unneededSnapshots(String asset) {
    return database.read(tx -> Snapshots.unneeded(tx, asset));
  }

  @Override
  public Layout adoptable(String asset, Optional<Partition> partition) {
    return database.change("adopt", asset, tx -> Adopting.place(tx, asset, partition));
  }

  @Override
  public Map<String, Long> generations(String asset) {
    return database.read(tx -> Versions.generations(tx, asset));
  }

  @Override
  public List<Takeover.Stamp> adopt(Takeover takeover) {
    return database.change(
        "adopt", takeover.layout().asset(), tx -> new Adopting(tx, records, takeover).adopt());
  }

  @Override
  public boolean adoptionRefused(String asset, String why) {
    return database.write(tx -> Journal.refusal(tx, "adopt", asset, why));
  }

  private List<Layout> layoutsOf(String sql) {
    return database.read(tx -> tx.query(sql).map(row -> AssetRow.read(row).layout()).list());
  }

  private StoredRun endPublishing(String runId, Consumer<Publishing> ending) {
    return database.write(
        tx -> {
          RunRow run = RunRow.lock(tx, runId);
          if (run.publication() == Publication.PUBLISHING) {
            ending.accept(new Publishing(tx, run));
          }
          return records.get(tx, runId);
        });
  }

  private static Standing standing(Row row) {
    Publication publication = Columns.constant(row, "publication", Publication.class);
    return switch (Columns.constant(row, "outcome", Attempt.Outcome.class)) {
      case RUNNING -> Standing.LIVE;
      case FAILED, CANCELLED, LOST -> row.getBoolean("adopted") ? Standing.DONE : Standing.DEAD;
      case SUCCEEDED ->
          publication == Publication.BLOCKED || publication == Publication.PUBLISHING
              ? Standing.HELD
              : Standing.DONE;
    };
  }

  private Optional<StoredRun> expire(Tx tx, String runId) {
    RunRow run = RunRow.lock(tx, runId);
    if (!run.hasExpired(tx)) {
      return Optional.empty();
    }
    new Transitions(tx, run).loseAttempt(records.definition(tx, run).limits().maxAttempts());
    return Optional.of(records.get(tx, runId));
  }

  private static List<Dead> retire(Tx tx, String asset) {
    tx.lock("asset", List.of(asset));
    for (long id : unneeded(tx, asset)) {
      tx.update("UPDATE pipeline_version SET files_state = 'DEAD' WHERE id = :id")
          .bind("id", id)
          .execute();
    }
    return dead(tx, asset);
  }

  private static List<Long> unneeded(Tx tx, String asset) {
    return tx.query(UNNEEDED).bind("asset", asset).bind("now", tx.now()).mapTo(Long.class).list();
  }

  private static List<Dead> dead(Tx tx, String asset) {
    return tx.query(
            """
            SELECT asset, partition_name, version FROM pipeline_version
            WHERE asset = :asset AND files_state = 'DEAD'
            """)
        .bind("asset", asset)
        .map(row -> new Dead(Slots.read(row), row.getString("version")))
        .list();
  }
}
