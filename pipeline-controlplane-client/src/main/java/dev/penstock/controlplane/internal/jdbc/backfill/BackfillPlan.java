package dev.penstock.controlplane.internal.jdbc.backfill;

import dev.penstock.controlplane.internal.jdbc.asset.AssetOwnership;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.input.InputPins;
import dev.penstock.controlplane.internal.jdbc.launch.RunAdmission;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRepository;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.policy.PoolNames;
import dev.penstock.controlplane.internal.jdbc.run.PrunedRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Backfill.Standing;
import dev.penstock.runtime.store.Publication;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Works out which intervals a backfill would run, which inputs it lacks, and what policy says. */
final class BackfillPlan {
  private static final Set<Standing> DONE =
      EnumSet.of(Standing.PUBLISHED, Standing.SUPERSEDED, Standing.SKIPPED);

  private final StoreTx tx;
  private final DefaultBackfillRequest request;
  private final String id;
  private final PipelineSpec definition;
  private final List<Interval> all;
  private final List<Interval> toRun;
  private final PolicyReview review;

  /** The standing of each interval, by its start. It is empty until the backfill is opened. */
  private final Map<Instant, Standing> standings;

  /** Throws a {@link PipelineException} if the backfill would be refused. */
  BackfillPlan(StoreTx tx, DefaultBackfillRequest request, String id) {
    this.tx = tx;
    this.request = request;
    this.id = id;
    standings = BackfillItemRepository.standings(tx, id);
    PipelineSpec declared = request.definition().spec();
    List<String> unused = request.definition().validateContracts();
    definition = request.terms().isolate() ? BackfillIsolation.of(declared, id) : declared;
    AssetOwnership.reserve(tx, definition, false);
    all = request.intervals();
    BackfillRules.requireEnded(request, all, EpochMicros.toInstant(tx.now()));
    boolean reprocess = request.terms().reprocess().isPresent();
    toRun = all.stream().filter(interval -> reprocess || !isDone(interval)).toList();
    Interval whole = new Interval(all.get(0).start(), all.get(all.size() - 1).end());
    List<AssetSlot> slots =
        toRun.stream().flatMap(it -> definition.slots(Optional.of(it)).stream()).toList();
    review = PolicyRepository.review(tx).backfill(id, definition, whole, slots);
    review.throwIfRefused("backfill " + definition.pipelineId());
    PoolNames.requireKnown(review.rules(), definition, "backfill");
    request.terms().budget().ifPresent(budget -> BackfillBudget.requirePrices(review.rules()));
  }

  PipelineSpec definition() {
    return definition;
  }

  List<Interval> intervals() {
    return all;
  }

  /**
   * Returns the intervals that need no run, each with the run that did it unless that is pruned.
   */
  Map<Interval, Optional<String>> done() {
    Set<Interval> wanted = Set.copyOf(toRun);
    return all.stream()
        .filter(interval -> !wanted.contains(interval))
        .collect(
            Collectors.toMap(
                interval -> interval,
                interval ->
                    PrunedRun.find(tx, key(interval)).isPresent()
                        ? Optional.empty()
                        : latest(interval).map(RunRow::runId)));
  }

  PolicyReview review() {
    return review;
  }

  /** Returns the intervals that the backfill had done, but whose output is now invalid. */
  List<Interval> invalidated() {
    return toRun.stream()
        .filter(interval -> DONE.contains(standings.get(interval.start())))
        .filter(interval -> latest(interval).filter(this::hasInvalidOutput).isPresent())
        .toList();
  }

  StoredBackfill preview() {
    StoredBackfill plan =
        new StoredBackfill(
            "",
            definition.pipelineId(),
            request.terms(),
            Backfill.Status.PLANNED,
            counts(),
            request.definition().spec().outputs().stream().map(OutputSpec::asset).toList(),
            missingInputs(),
            review.version(),
            List.copyOf(review.rulings()),
            Optional.empty(),
            tx.actor(),
            EpochMicros.toInstant(tx.now()),
            Optional.empty(),
            Optional.empty());
    return BackfillOutlook.addTo(tx, plan, id, definition);
  }

  private Map<Standing, Integer> counts() {
    if (standings.isEmpty()) {
      return Map.of(Standing.PENDING, toRun.size(), Standing.SKIPPED, all.size() - toRun.size());
    }
    Map<Instant, Standing> next = new HashMap<>(standings);
    invalidated().forEach(interval -> next.put(interval.start(), Standing.PENDING));
    Map<Standing, Integer> counts = new EnumMap<>(Standing.class);
    next.values().forEach(standing -> counts.merge(standing, 1, Integer::sum));
    return counts;
  }

  private List<String> missingInputs() {
    if (definition.inputs().isEmpty()) {
      return List.of();
    }
    Set<String> missing = new TreeSet<>();
    for (Interval interval : BackfillRules.inputLookups(toRun)) {
      InputPins pins = InputPins.choose(tx, definition, Optional.of(interval), false);
      missing.addAll(pins.missing(OnMissing.WAIT));
      missing.addAll(pins.missing(OnMissing.FAIL));
    }
    return RunAdmission.shown(List.copyOf(missing));
  }

  private boolean isDone(Interval interval) {
    return latest(interval).filter(run -> BackfillDispatcher.isDone(tx, run)).isPresent()
        || PrunedRun.find(tx, key(interval)).isPresent();
  }

  private boolean hasInvalidOutput(RunRow run) {
    return run.publication() == Publication.PUBLISHED
        && VersionRepository.anyInvalid(tx, run.runId());
  }

  private Optional<RunRow> latest(Interval interval) {
    return BackfillItemRepository.latestRun(tx, key(interval));
  }

  private String key(Interval interval) {
    return BackfillRules.key(id, definition.pipelineId(), request.terms(), interval);
  }
}
