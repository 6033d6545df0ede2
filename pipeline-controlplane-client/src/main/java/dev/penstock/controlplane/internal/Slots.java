package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Columns;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.controlplane.internal.sql.Query;
import dev.penstock.controlplane.internal.sql.Row;
import dev.penstock.controlplane.internal.sql.Sql;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Submission;
import dev.penstock.runtime.internal.sink.Sink;
import java.util.Optional;

/** The pointers to what readers get. Whoever moves one has locked its asset. */
final class Slots {
  private static final String HELD =
      """
      SELECT s.*, v.fenced FROM pipeline_slot s
      JOIN pipeline_version v USING (asset, partition_name, version)
      WHERE s.asset = :asset AND s.partition_name = :partition
      """;

  private static final String POINT =
      """
      INSERT INTO pipeline_slot (asset, partition_name, generation, version, run_order,
        interval_end, dirty)
      VALUES (:asset, :partition, :generation, :version, :order, :intervalEnd, :dirty)
      ON CONFLICT (asset, partition_name) DO UPDATE
      SET generation = :generation, version = :version, run_order = :order,
        interval_end = :intervalEnd, dirty = :dirty
      """;

  /** How new some output is. */
  record Rank(long order, Optional<Long> intervalEnd) {}

  /** What a slot holds. */
  record Pointer(
      Slot slot, long generation, String version, Rank rank, boolean fenced, boolean dirty) {
    /** In an unpartitioned slot the later interval wins, so a backfill cannot replace today. */
    boolean outranks(Rank other) {
      if (slot.partitionName().isEmpty()
          && rank.intervalEnd().isPresent()
          && other.intervalEnd().isPresent()
          && !rank.intervalEnd().equals(other.intervalEnd())) {
        return rank.intervalEnd().get() > other.intervalEnd().get();
      }
      return rank.order() > other.order();
    }
  }

  private Slots() {}

  static Slot read(Row row) {
    return new Slot(row.getString("asset"), row.getString("partition_name"));
  }

  /** Binds {@code :asset} and {@code :partition}. */
  static <S extends Sql<S>> S bind(S statement, Slot slot) {
    return statement.bind("asset", slot.asset()).bind("partition", slot.partitionName());
  }

  static Query query(Tx tx, Slot slot) {
    return bind(tx.query(HELD), slot);
  }

  static Optional<Pointer> find(Tx tx, Slot slot) {
    return query(tx, slot)
        .map(
            row ->
                new Pointer(
                    slot,
                    row.getLong("generation"),
                    row.getString("version"),
                    new Rank(row.getLong("run_order"), Columns.number(row, "interval_end")),
                    row.getBoolean("fenced"),
                    row.getBoolean("dirty")))
        .findOne();
  }

  /** Records a version as the next generation of its slot. */
  static void publish(Tx tx, Versions.Draft draft, Optional<Pointer> held, Rank rank) {
    Submission.Version version = draft.version();
    long generation = held.map(Pointer::generation).orElse(0L) + 1;
    Versions.publish(tx, draft, generation, held.map(Pointer::version));
    point(
        tx,
        new Pointer(
            version.slot(),
            generation,
            version.version(),
            rank,
            version.fenced(),
            version.fenced()),
        held);
  }

  /** Points a slot at the version that was pending in it. */
  static void confirm(Tx tx, Slot slot, Sink.Marker marker, Layout layout, Rank rank) {
    Optional<Pointer> held = find(tx, slot);
    Versions.confirm(tx, slot, marker.version(), layout.location(), held.map(Pointer::version));
    point(tx, new Pointer(slot, marker.generation(), marker.version(), rank, true, false), held);
  }

  static void point(Tx tx, Pointer next, Optional<Pointer> held) {
    // An older run that took the slot regardless must not open it to runs older than its last.
    Rank kept = held.filter(pointer -> pointer.outranks(next.rank())).orElse(next).rank();
    bind(tx.update(POINT), next.slot())
        .bind("generation", next.generation())
        .bind("version", next.version())
        .bind("order", kept.order())
        .bind("intervalEnd", kept.intervalEnd())
        .bind("dirty", next.dirty())
        .send();
  }
}
