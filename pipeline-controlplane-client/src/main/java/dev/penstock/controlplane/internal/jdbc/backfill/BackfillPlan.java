package dev.penstock.controlplane.internal.jdbc.backfill;

import dev.penstock.controlplane.internal.jdbc.asset.AssetOwnership;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.input.InputPins;
import dev.penstock.controlplane.internal.jdbc.launch.RunAdmission;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.run.PrunedRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Publication;
import java.time.Instant;
import java.time.LocalDate;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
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

  private static final Set<Backfill.Standing> DONE =
      EnumSet.of(
          Backfill.Standing.PUBLISHED, Backfill.Standing.SUPERSEDED, Backfill.Standing.SKIPPED);

  private final StoreTx tx;
  private final DefaultBackfillRequest campaign;
  private final PipelineSpec definition;
  private final List<Interval> all;
  private final List<Interval> toRun;
  private final PolicyReview review;
  private final String id;

  /** How each interval stands, by its start, if the backfill has been opened before. */
  private final Map<Long, Backfill.Standing> standings = new HashMap<>();

  /** Throws a {@link PipelineException} if it would be refused. */
  BackfillPlan(StoreTx tx, DefaultBackfillRequest campaign, String id) {
    this.tx = tx;
    this.campaign = campaign;
    this.id = id;
    tx.query("SELECT interval_start, standing FROM " + BackfillRow.STANDINGS)
        .bind("id", id)
        .map(
            (row, context) ->
                Map.entry(
                    row.getLong("interval_start"),
                    ResultColumns.constant(row, "standing", Backfill.Standing.class)))
        .forEach(item -> standings.put(item.getKey(), item.getValue()));
    PipelineSpec declared = campaign.definition().spec();
    List<String> unused = campaign.definition().validateContracts();
    definition = campaign.terms().isolate() ? BackfillIsolation.of(declared, id) : declared;
    AssetOwnership.reserve(tx, definition, false);
    all = campaign.intervals();
    requireEnded();
    toRun =
        all.stream()
            .filter(interval -> campaign.terms().reprocess().isPresent() || !isDone(interval))
            .toList();
    review =
        new PolicyReview(tx)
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

  PolicyReview review() {
    return review;
  }

  /** The intervals that it had done, and whose output has been invalidated since. */
  List<Interval> undone() {
    return toRun.stream()
        .filter(
            interval ->
                DONE.contains(standings.get(EpochMicros.of(interval.start())))
                    && latest(interval)
                        .filter(
                            run ->
                                run.publication() == Publication.PUBLISHED
                                    && VersionRepository.anyInvalid(tx, run.runId()))
                        .isPresent())
        .toList();
  }

  StoredBackfill preview() {
    return new StoredBackfill(
        "",
        definition.pipelineId(),
        campaign.terms(),
        Backfill.Status.PLANNED,
        counts(),
        campaign.definition().spec().outputs().stream().map(OutputSpec::asset).toList(),
        missingInputs(),
        review.version(),
        List.copyOf(review.rulings()),
        Optional.empty(),
        tx.actor(),
        EpochMicros.toInstant(tx.now()));
  }

  private Map<Backfill.Standing, Integer> counts() {
    if (standings.isEmpty()) {
      return Map.of(
          Backfill.Standing.PENDING,
          toRun.size(),
          Backfill.Standing.SKIPPED,
          all.size() - toRun.size());
    }
    Map<Long, Backfill.Standing> next = new HashMap<>(standings);
    undone().forEach(interval -> next.put(EpochMicros.of(interval.start()), Backfill.Standing.PENDING));
    Map<Backfill.Standing, Integer> counts = new EnumMap<>(Backfill.Standing.class);
    next.values().forEach(standing -> counts.merge(standing, 1, Integer::sum));
    return counts;
  }

  /** Published early, an interval would count as done when its schedule came to it. */
  private void requireEnded() {
    Instant now = EpochMicros.toInstant(tx.now());
    Optional<Interval> early =
        all.stream().filter(interval -> interval.end().isAfter(now)).findFirst();
    if (early.isPresent()) {
      throw PipelineException.invalid(
          "Cannot backfill %s to %s: the interval from %s has not ended. Both days are included, so end it on %s at the latest."
              .formatted(
                  definition.pipelineId(),
                  campaign.terms().to(),
                  early.get().start(),
                  LocalDate.ofInstant(
                          definition.timeline().floor(now), definition.timeline().zone())
                      .minusDays(1)));
    }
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
        InputPins pins = InputPins.choose(tx, definition, Optional.of(interval), false);
        missing.addAll(pins.missing(OnMissing.WAIT));
        missing.addAll(pins.missing(OnMissing.FAIL));
      }
      from = to + 1;
    }
    return RunAdmission.shown(List.copyOf(missing));
  }

  private boolean isDone(Interval interval) {
    return latest(interval).filter(run -> BackfillDispatcher.isDone(tx, run)).isPresent()
        || PrunedRun.find(tx, key(interval)).isPresent();
  }

  private Optional<RunRow> latest(Interval interval) {
    return tx.query(LATEST).bind("key", key(interval)).map((row, context) -> RunRow.read(row)).findOne();
  }

  private String key(Interval interval) {
    return BackfillDispatcher.key(id, definition.pipelineId(), campaign.terms(), interval);
  }
}
