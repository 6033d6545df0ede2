package dev.penstock.controlplane.internal.jdbc.policy;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.JsonColumnCache;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.PolicyDecision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.Query;

/** Holds one request against the store's policy, and gathers what each rule makes of it. */
public final class PolicyReview {
  private static final String QUEUED =
      """
      SELECT DISTINCT r.definition_digest FROM pipeline_outbox o JOIN pipeline_run r USING (run_id)
      WHERE o.subscriber = :subscriber AND (:runId = '' OR o.run_id = :runId)
      """;


  private final StoreTx tx;
  private final int version;
  private final PolicyDocument rules;
  private final Set<StoredPolicyDecision> rulings = new LinkedHashSet<>();

  public PolicyReview(StoreTx tx) {
    this(tx, CurrentPolicy.read(tx));
  }

  public PolicyReview(StoreTx tx, CurrentPolicy policy) {
    this.tx = tx;
    version = policy.version();
    rules = policy.rules();
  }

  public int version() {
    return version;
  }

  public PolicyDocument rules() {
    return rules;
  }

  public List<StoredPolicyDecision> rulings() {
    return List.copyOf(rulings);
  }

  public List<StoredPolicyDecision> with(PolicyDecision.Outcome outcome) {
    return rulings.stream().filter(ruling -> ruling.outcome() == outcome).toList();
  }

  /**
   * What was last deployed, and what last published each output, are what a definition must live up
   * to.
   */
  public PolicyReview definition(PipelineSpec spec) {
    return definition(spec, EarlierDefinitions.read(tx, spec));
  }

  private PolicyReview definition(PipelineSpec spec, EarlierDefinitions earlier) {
    DefinitionRules.apply(rules, spec).forEach(this::add);
    Optional<PipelineSpec> deployed = earlier.deployed();
    deployed.ifPresent(before -> ChangeRules.weakenings(rules, before, spec).forEach(this::add));
    for (OutputSpec output : spec.outputs()) {
      window(spec, output);
      Optional<PipelineSpec> published = earlier.published(output);
      published.ifPresent(before -> ChangeRules.weakenings(rules, before, spec).forEach(this::add));
      Stream.of(deployed, published)
          .flatMap(Optional::stream)
          .forEach(
              before -> ChangeRules.schemaChange(rules, before, spec, output).ifPresent(this::add));
    }
    return this;
  }

  public PolicyReview run(RunRow run, PipelineSpec spec) {
    return run(run, spec, EarlierDefinitions.read(tx, spec));
  }

  public PolicyReview run(RunRow run, PipelineSpec spec, EarlierDefinitions earlier) {
    definition(spec, earlier);
    List<AssetSlot> slots = run.plan().slots();
    if (run.backfillId().isPresent()) {
      String id = run.backfillId().get();
      granted(rules.ask(PolicyRule.BACKFILL, "It is part of the backfill " + id + ".", id))
          .ifPresent(rulings::add);
      Optional<StoredPolicyDecision> covered =
          corrections(spec, slots, id + run.definitionDigest()).flatMap(this::granted);
      if (covered.isPresent()) {
        rulings.add(covered.get());
        return this;
      }
    }
    // A retry shares its ledger, and so needs no second approval.
    String scope = run.ledgerId() + run.definitionDigest();
    corrections(spec, slots, scope).ifPresent(this::add);
    // One run over many partitions is a backfill by another name.
    run.interval()
        .filter(interval -> slots.stream().anyMatch(slot -> !slot.partitionName().isEmpty()))
        .filter(
            interval ->
                spec.timeline().days(interval) > 1
                    && spec.timeline().next(interval.start()).isBefore(interval.end()))
        .ifPresent(interval -> length(spec, interval, scope));
    return this;
  }

  /** The slots are those that its runs are to write. */
  public PolicyReview backfill(String id, PipelineSpec spec, Interval whole, List<AssetSlot> slots) {
    definition(spec);
    length(spec, whole, id);
    corrections(spec, slots, id + UniqueIds.digest(JsonCodec.write(spec))).ifPresent(this::add);
    return this;
  }

  /** Whether the rulings that let a run start may have changed since. */
  public boolean mayDifferFor(RunRow run, PipelineSpec spec) {
    return version != run.standing().policyVersion()
        || spec.outputs().stream()
            .anyMatch(output -> closedUntil(spec, output.asset()).isPresent());
  }

  /** Dropping queued lineage, of one run or of all. */
  public PolicyReview discarding(Optional<String> runId) {
    tx
        .query(QUEUED)
        .bind("subscriber", LineageProvider.QUEUE)
        .bind("runId", SafeText.shorten(runId.orElse(""), 200))
        .mapTo(String.class)
        .list()
        .stream()
        .map(digest -> DefinitionRepository.get(tx, digest))
        .filter(spec -> rules.applies(PolicyRule.LINEAGE, spec) && !spec.outputs().isEmpty())
        .forEach(
            spec ->
                add(
                    rules.refuse(
                        PolicyRule.LINEAGE,
                        "The lineage of "
                            + spec.pipelineId()
                            + " must be recorded. Deliver it with 'pipeline lineage flush'.")));
    return this;
  }

  public void add(StoredPolicyDecision ruling) {
    rulings.add(
        ruling.outcome() == PolicyDecision.Outcome.NEEDS_APPROVAL
            ? granted(ruling).orElse(ruling)
            : ruling);
  }

  /** Empty if no rule refuses. */
  public Optional<String> refusal(String action) {
    List<StoredPolicyDecision> refused = with(PolicyDecision.Outcome.REFUSED);
    return refused.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Cannot %s: policy version %s refuses.%s"
                .formatted(action, version, StoredPolicyDecision.lines(refused)));
  }

  public PolicyReview throwIfRefused(String action) {
    Optional<String> refusal = refusal(action);
    if (refusal.isPresent()) {
      throw PipelineException.invalid(refusal.get());
    }
    return this;
  }

  private int maxDays(PipelineSpec spec) {
    return Math.min(
        rules.maxBackfillDays(), spec.policies().maxBackfillDays().orElse(Integer.MAX_VALUE));
  }

  /** A long window makes each run a backfill, which is approved once for them all. */
  private void window(PipelineSpec spec, OutputSpec output) {
    int hours =
        switch (spec.timeline().grain()) {
          case HOUR -> 1;
          case DAY -> 24;
          case WEEK -> 7 * 24;
          case MONTH -> 30 * 24;
        };
    int last = output.lastPartitions();
    if (last > 1 && (long) last * hours > 24L * Math.max(1, maxDays(spec))) {
      String asset = BackfillIsolation.declared(output.asset());
      add(
          rules.ask(
              PolicyRule.BACKFILL,
              "Each run replaces the last %s partitions of %s, and up to %s need no approval."
                  .formatted(last, asset, SafeText.count(maxDays(spec), "day")),
              asset,
              spec.timeline().grain(),
              last));
    }
  }

  private void length(PipelineSpec spec, Interval interval, String scope) {
    int limit = maxDays(spec);
    long days = spec.timeline().days(interval);
    String finding =
        "It covers %s, and up to %s need no approval.".formatted(SafeText.count(days, "day"), limit);
    add(
        days > limit
            ? rules.ask(PolicyRule.BACKFILL, finding, scope)
            : rules.allow(PolicyRule.BACKFILL, finding));
  }

  private Optional<StoredPolicyDecision> corrections(PipelineSpec spec, List<AssetSlot> slots, String scope) {
    List<String> found = new ArrayList<>();
    for (OutputSpec output : spec.outputs()) {
      Optional<Instant> closed = closedUntil(spec, output.asset());
      List<AssetSlot> corrected =
          closed.isEmpty()
              ? List.of()
              : slots.stream()
                  .distinct()
                  .sorted()
                  .filter(slot -> slot.asset().equals(output.asset()))
                  .filter(
                      slot ->
                          slot.partition()
                              .flatMap(spec.timeline()::interval)
                              .filter(time -> !time.end().isAfter(closed.get()))
                              .isPresent())
                  .filter(slot -> SlotRepository.find(tx, slot).isPresent())
                  .toList();
      if (!corrected.isEmpty()) {
        found.add(output.asset() + " " + AssetSlot.range(corrected));
      }
    }
    return found.isEmpty()
        ? Optional.empty()
        : Optional.of(
            rules.ask(
                PolicyRule.CLOSED_PERIOD,
                "It would correct a closed period: " + String.join(", ", found) + ".",
                scope));
  }

  private Optional<Instant> closedUntil(PipelineSpec spec, String asset) {
    return rules.closedUntil(spec, asset, EpochMicros.toInstant(tx.now()));
  }

  private Optional<StoredPolicyDecision> granted(StoredPolicyDecision ruling) {
    return tx.query("SELECT approval_id FROM pipeline_grant WHERE scope = :scope")
        .bind("scope", ruling.scope())
        .mapTo(String.class)
        .findOne()
        .map(ruling::approvedBy);
  }
}
