package dev.penstock.controlplane.internal.jdbc.policy;

import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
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
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks one request against the store's policy, and collects the ruling of each rule. */
public final class PolicyReview {
  private final int version;
  private final PolicyDocument rules;
  private final PolicyFacts facts;
  private final Set<StoredPolicyDecision> rulings = new LinkedHashSet<>();

  public PolicyReview(CurrentPolicy policy, PolicyFacts facts) {
    version = policy.version();
    rules = policy.rules();
    this.facts = facts;
  }

  public PolicyFacts facts() {
    return facts;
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

  /** Returns the rulings that ask for an approval which nobody has given. */
  public List<StoredPolicyDecision> unapproved() {
    return with(PolicyDecision.Outcome.NEEDS_APPROVAL);
  }

  /** Checks a definition by itself, and against those that were last deployed and published. */
  public PolicyReview definition(PipelineSpec spec) {
    return definition(spec, facts.earlier(spec));
  }

  private PolicyReview definition(PipelineSpec spec, EarlierDefinitions earlier) {
    DefinitionRules.apply(rules, spec).forEach(this::add);
    List<PipelineSpec> deployed = earlier.deployed().stream().toList();
    deployed.forEach(before -> ChangeRules.weakenings(rules, before, spec).forEach(this::add));
    for (OutputSpec output : spec.outputs()) {
      window(spec, output);
      List<PipelineSpec> published = earlier.published(output).stream().toList();
      published.forEach(before -> ChangeRules.weakenings(rules, before, spec).forEach(this::add));
      Stream.concat(deployed.stream(), published.stream())
          .forEach(old -> ChangeRules.schemaChange(rules, old, spec, output).ifPresent(this::add));
    }
    return this;
  }

  public PolicyReview run(RunRow run, PipelineSpec spec) {
    return run(run, spec, facts.earlier(spec));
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
    boolean partitioned = slots.stream().anyMatch(slot -> !slot.partitionName().isEmpty());
    run.interval()
        .filter(interval -> partitioned && spec.timeline().days(interval) > 1)
        .filter(interval -> spec.timeline().next(interval.start()).isBefore(interval.end()))
        .ifPresent(interval -> length(spec, interval, scope));
    return this;
  }

  /** Checks a backfill whose runs would write these slots. */
  public PolicyReview backfill(
      String id, PipelineSpec spec, Interval whole, List<AssetSlot> slots) {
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

  /** Checks that the queued lineage events of runs with these definitions may be dropped. */
  public PolicyReview discarding(List<PipelineSpec> queued) {
    for (PipelineSpec spec : queued) {
      if (rules.applies(PolicyRule.LINEAGE, spec) && !spec.outputs().isEmpty()) {
        refuse(
            PolicyRule.LINEAGE,
            "The lineage of %s must be recorded. Deliver it with 'pipeline lineage flush'."
                .formatted(spec.pipelineId()));
      }
    }
    return this;
  }

  /** Checks that an actor may decide an approval that the requesters asked for. */
  public PolicyReview approver(String actor, List<String> requesters) {
    Predicate<String> isActor = name -> name.strip().equalsIgnoreCase(actor.strip());
    Optional<String> self = requesters.stream().filter(isActor).findFirst();
    if (rules.approvers().secondPerson() && self.isPresent()) {
      refuse(PolicyRule.APPROVALS, self.get() + " asked for it, so someone else has to decide.");
    }
    List<String> names = rules.approvers().names();
    if (!names.isEmpty() && names.stream().noneMatch(isActor)) {
      String finding = actor + " is no approver. Ask one of: " + String.join(", ", names) + ".";
      refuse(PolicyRule.APPROVALS, finding);
    }
    return this;
  }

  public void refuse(PolicyRule rule, String finding) {
    add(rules.refuse(rule, finding));
  }

  /** Adds a ruling. One that asks for an approval counts as approved if its scope was granted. */
  public void add(StoredPolicyDecision ruling) {
    rulings.add(
        ruling.outcome() == PolicyDecision.Outcome.NEEDS_APPROVAL
            ? granted(ruling).orElse(ruling)
            : ruling);
  }

  /** Returns the message of the refusal, if any rule refuses. */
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

  /** An output that replaces many partitions makes each run a backfill. One approval covers all. */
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
        "It covers %s, and up to %s need no approval."
            .formatted(SafeText.count(days, "day"), limit);
    add(
        days > limit
            ? rules.ask(PolicyRule.BACKFILL, finding, scope)
            : rules.allow(PolicyRule.BACKFILL, finding));
  }

  /** Asks for an approval if any of the slots is published already and lies in a closed period. */
  private Optional<StoredPolicyDecision> corrections(
      PipelineSpec spec, List<AssetSlot> slots, String scope) {
    List<String> found = new ArrayList<>();
    for (OutputSpec output : spec.outputs()) {
      Optional<Instant> until = closedUntil(spec, output.asset());
      List<AssetSlot> corrected =
          slots.stream()
              .filter(slot -> until.isPresent() && slot.asset().equals(output.asset()))
              .filter(slot -> endsBy(slot, spec, until.get()))
              .distinct()
              .sorted()
              .filter(facts::isPublished)
              .toList();
      if (!corrected.isEmpty()) {
        found.add(output.asset() + " " + AssetSlot.range(corrected));
      }
    }
    String finding = "It would correct a closed period: " + String.join(", ", found) + ".";
    return found.isEmpty()
        ? Optional.empty()
        : Optional.of(rules.ask(PolicyRule.CLOSED_PERIOD, finding, scope));
  }

  private static boolean endsBy(AssetSlot slot, PipelineSpec spec, Instant time) {
    Optional<Interval> covered = slot.partition().flatMap(spec.timeline()::interval);
    return covered.isPresent() && !covered.get().end().isAfter(time);
  }

  private Optional<Instant> closedUntil(PipelineSpec spec, String asset) {
    return rules.closedUntil(spec, asset, facts.now());
  }

  private Optional<StoredPolicyDecision> granted(StoredPolicyDecision ruling) {
    return facts.grant(ruling.scope()).map(ruling::approvedBy);
  }
}
