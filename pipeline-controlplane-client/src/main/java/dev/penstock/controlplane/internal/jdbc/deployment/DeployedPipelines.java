package dev.penstock.controlplane.internal.jdbc.deployment;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.launch.RunAdmission;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyDocument;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRule;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** All the deployed pipelines, as they would be after a change. */
final class DeployedPipelines {
  private final StoreTx tx;
  private final Map<String, PipelineSpec> before = new TreeMap<>();
  private final Map<String, PipelineSpec> after = new TreeMap<>();

  DeployedPipelines(StoreTx tx) {
    this.tx = tx;
    DeploymentRepository.all(tx)
        .forEach(each -> before.put(each.spec().pipelineId(), each.spec()));
    after.putAll(before);
  }

  /** Throws a {@link PipelineException} if they clash with each other, or make a cycle. */
  void put(List<PipelineSpec> definitions) {
    Map<String, String> producers = new HashMap<>();
    Set<String> given = new HashSet<>();
    for (PipelineSpec spec : definitions) {
      if (!given.add(spec.pipelineId())) {
        throw PipelineException.invalid(
            "Cannot deploy "
                + spec.pipelineId()
                + ": two definitions have that name. Leave one out.");
      }
      for (OutputSpec output : spec.outputs()) {
        String other = producers.put(output.asset(), spec.pipelineId());
        if (other != null) {
          throw PipelineException.invalid(
              "Cannot deploy %s: %s is produced by %s. An asset has one producer."
                  .formatted(spec.pipelineId(), output.asset(), other));
        }
      }
      after.put(spec.pipelineId(), spec);
    }
    after
        .values()
        .forEach(
            spec ->
                spec.outputs()
                    .forEach(output -> producers.putIfAbsent(output.asset(), spec.pipelineId())));
    requireNoCycle(producers);
  }

  void remove(String pipelineId) {
    after.remove(pipelineId);
  }

  /** Adds what the deprecation rule makes of one pipeline's change. */
  void judge(String pipelineId, PolicyReview review) {
    if (!review.rules().deprecation().required()) {
      return;
    }
    Optional<PipelineSpec> old = Optional.ofNullable(before.get(pipelineId));
    Optional<PipelineSpec> next = Optional.ofNullable(after.get(pipelineId));
    old.stream()
        .flatMap(spec -> spec.outputs().stream())
        .map(OutputSpec::asset)
        .filter(asset -> next.flatMap(spec -> spec.output(asset)).isEmpty())
        .flatMap(asset -> AssetRepository.find(tx, asset).stream())
        .filter(asset -> asset.producer().equals(Optional.of(pipelineId)))
        .forEach(asset -> judgeRemoval(asset, review));
    next.stream()
        .flatMap(spec -> pinned(spec).filter(asset -> spec.output(asset).isEmpty()))
        .filter(asset -> old.stream().flatMap(DeployedPipelines::pinned).noneMatch(asset::equals))
        .filter(asset -> AssetRepository.find(tx, asset).flatMap(AssetRow::deprecatedAt).isPresent())
        .forEach(
            asset ->
                review.add(
                    review
                        .rules()
                        .refuse(
                            PolicyRule.DEPRECATION,
                            "%1$s is deprecated, and takes no new readers. See 'pipeline assets show %1$s'."
                                .formatted(asset))));
  }

  private void judgeRemoval(AssetRow asset, PolicyReview review) {
    List<String> consumers =
        new ArrayList<>(
            tx.query("SELECT consumer FROM pipeline_consumer WHERE asset = :asset")
                .bind("asset", asset.name())
                .mapTo(String.class)
                .list());
    after.values().stream()
        .filter(spec -> pinned(spec).anyMatch(asset.name()::equals))
        .map(PipelineSpec::pipelineId)
        .forEach(consumers::add);
    if (consumers.isEmpty()) {
      return;
    }
    PolicyDocument rules = review.rules();
    String finding =
        asset.name()
            + " would no longer be produced, and is read by "
            + String.join(", ", RunAdmission.shown(consumers.stream().sorted().toList()))
            + ". ";
    Optional<Long> free =
        asset.deprecatedAt().map(at -> at + EpochMicros.of(rules.deprecation().notice()));
    if (free.isEmpty()) {
      review.add(
          rules.refuse(
              PolicyRule.DEPRECATION,
              finding + "First: pipeline assets deprecate " + asset.name() + " --reason TEXT."));
    } else if (free.get() > tx.now()) {
      review.add(
          rules.refuse(
              PolicyRule.DEPRECATION,
              finding
                  + "Its notice runs until "
                  + EpochMicros.toInstant(free.get()).truncatedTo(ChronoUnit.SECONDS)
                  + "."));
    } else {
      review.add(rules.allow(PolicyRule.DEPRECATION, finding + "It was deprecated."));
    }
  }

  /** Strikes out pipelines that need no other, until none is left or all that are need one. */
  private void requireNoCycle(Map<String, String> producers) {
    Map<String, Set<String>> needs = new TreeMap<>();
    Map<String, List<String>> feeds = new HashMap<>();
    after.forEach(
        (id, spec) -> {
          // Reading its own earlier output is no cycle, if the first run can do without.
          Set<String> upstream =
              spec.inputs().stream()
                  .filter(
                      input -> input.external().isEmpty() && producers.containsKey(input.asset()))
                  .filter(
                      input ->
                          spec.output(input.asset()).isEmpty()
                              || input.onMissing() != OnMissing.SKIP)
                  .map(input -> requireNonNull(producers.get(input.asset())))
                  .collect(toCollection(TreeSet::new));
          needs.put(id, upstream);
          upstream.forEach(
              other -> feeds.computeIfAbsent(other, unused -> new ArrayList<>()).add(id));
        });
    Deque<String> free =
        needs.entrySet().stream()
            .filter(each -> each.getValue().isEmpty())
            .map(Map.Entry::getKey)
            .collect(toCollection(ArrayDeque::new));
    while (!free.isEmpty()) {
      String id = free.remove();
      needs.remove(id);
      for (String reader : feeds.getOrDefault(id, List.of())) {
        Set<String> left = requireNonNull(needs.get(reader));
        if (left.remove(id) && left.isEmpty()) {
          free.add(reader);
        }
      }
    }
    if (!needs.isEmpty()) {
      throw cycle(needs);
    }
  }

  private static PipelineException cycle(Map<String, Set<String>> needs) {
    List<String> path = new ArrayList<>();
    String at = needs.keySet().iterator().next();
    while (!path.contains(at)) {
      path.add(at);
      at = requireNonNull(needs.get(at)).iterator().next();
    }
    List<String> loop = path.subList(path.indexOf(at), path.size());
    return PipelineException.invalid(
        "Cannot deploy a cycle: %s reads from %s. %s"
            .formatted(
                String.join(" reads from ", loop),
                at,
                loop.size() == 1
                    ? "To read its own earlier output, give that input 'partitions: {missing: skip}'."
                    : "Remove one of those inputs."));
  }

  private static Stream<String> pinned(PipelineSpec spec) {
    return spec.inputs().stream().filter(input -> input.external().isEmpty()).map(InputSpec::asset);
  }
}
