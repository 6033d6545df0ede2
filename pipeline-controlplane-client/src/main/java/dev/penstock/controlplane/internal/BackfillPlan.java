package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Micros;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.internal.model.StoredBackfill;
import dev.penstock.runtime.internal.protocol.Campaign;
import dev.penstock.runtime.internal.spec.Isolation;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Backfill;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What a backfill would run, what it would lack, and what policy makes of it. */
final class BackfillPlan {
  private static final String LATEST =
      "SELECT * FROM pipeline_run WHERE run_key = :key ORDER BY key_sequence DESC LIMIT 1";

  /** Intervals whose inputs are looked up together; months of hours must stay below the limit. */
  private static final int CHUNK = 12;

  private final Tx tx;
  private final Campaign campaign;
  private final PipelineSpec definition;
  private final List<Interval> all;
  private final List<Interval> toRun;
  private final Review review;

  /** Throws a {@link PipelineException} if it would be refused. */
  BackfillPlan(Tx tx, RunRecords records, Campaign campaign, String id) {
    this.tx = tx;
    this.campaign = campaign;
    PipelineSpec declared = campaign.definition().spec();
    List<String> unused = campaign.definition().validateContracts();
    definition = campaign.terms().isolate() ? Isolation.of(declared, id) : declared;
    Ownership.reserve(tx, definition, false);
    all = campaign.intervals();
    toRun =
        all.stream()
            .filter(interval -> campaign.terms().reprocess().isPresent() || !isDone(id, interval))
            .toList();
    review =
        new Review(tx, records)
            .backfill(
                id,
                definition,
                new Interval(all.get(0).start(), all.get(all.size() - 1).end()),
                toRun.stream()
                    .flatMap(interval -> definition.slots(Optional.of(interval)).stream())
                    .toList())
            .throwIfRefused("backfill " + definition.pipelineId());
  }

  PipelineSpec definition() {
    return definition;
  }

  List<Interval> intervals() {
    return all;
  }

  Review review() {
    return review;
  }

  StoredBackfill preview() {
    return new StoredBackfill(
        "",
        definition.pipelineId(),
        campaign.terms(),
        Backfill.Status.PLANNED,
        Map.of(
            Backfill.Standing.PENDING,
            toRun.size(),
            Backfill.Standing.SKIPPED,
            all.size() - toRun.size()),
        campaign.definition().spec().outputs().stream().map(OutputSpec::asset).toList(),
        missingInputs(),
        review.version(),
        List.copyOf(review.rulings()),
        Optional.empty(),
        tx.actor(),
        Micros.toInstant(tx.now()));
  }

  private List<String> missingInputs() {
    Set<String> missing = new TreeSet<>();
    int from = 0;
    while (from < toRun.size() && !definition.inputs().isEmpty()) {
      int to = from;
      while (to + 1 < toRun.size()
          && to + 1 - from < CHUNK
          && toRun.get(to).end().equals(toRun.get(to + 1).start())) {
        to++;
      }
      // The first has the window that reaches back furthest.
      for (Interval interval :
          List.of(toRun.get(from), new Interval(toRun.get(from).start(), toRun.get(to).end()))) {
        Pins pins = Pins.choose(tx, definition, Optional.of(interval), false);
        missing.addAll(pins.missing(OnMissing.WAIT));
        missing.addAll(pins.missing(OnMissing.FAIL));
      }
      from = to + 1;
    }
    return Admission.shown(List.copyOf(missing));
  }

  private boolean isDone(String id, Interval interval) {
    return tx.query(LATEST)
        .bind("key", BackfillTurn.key(id, definition.pipelineId(), campaign.terms(), interval))
        .map((row, context) -> RunRow.read(row))
        .findOne()
        .filter(run -> BackfillTurn.isDone(tx, run))
        .isPresent();
  }
}
