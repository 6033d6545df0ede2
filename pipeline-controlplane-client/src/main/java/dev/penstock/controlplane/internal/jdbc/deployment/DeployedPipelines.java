package dev.penstock.controlplane.internal.jdbc.deployment;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.launch.RunAdmission;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRule;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The deployed pipelines before and after a change, with the rules that span pipelines. */
final class DeployedPipelines {
  private final Map<String, PipelineSpec> before = new TreeMap<>();
  private final Map<String, PipelineSpec> after = new TreeMap<>();

  DeployedPipelines(List<PipelineSpec> deployed) {
    deployed.forEach(spec -> before.put(spec.pipelineId(), spec));
    after.putAll(before);
  }

  /** Adds or replaces definitions, and throws if they clash with each other or make a cycle. */
  void put(List<PipelineSpec> definitions) {
    Map<String, String> producers = new HashMap<>();
    Set<String> given = new HashSet<>();
    for (PipelineSpec spec : definitions) {
      String id = spec.pipelineId();
      if (!given.add(id)) {
        throw PipelineException.invalid(
            "Cannot deploy " + id + ": two definitions have that name. Leave one out.");
      }
      for (OutputSpec output : spec.outputs()) {
        String other = producers.put(output.asset(), id);
        if (other != null) {
          throw PipelineException.invalid(
              "Cannot deploy %s: %s is produced by %s. An asset has one producer."
                  .formatted(id, output.asset(), other));
        }
      }
      after.put(id, spec);
    }
    after.forEach(
        (id, spec) -> spec.outputs().forEach(it -> producers.putIfAbsent(it.asset(), id)));
    requireNoCycle(producers);
  }

  void remove(String pipelineId) {
    after.remove(pipelineId);
  }

  /** Applies the deprecation rule to the outputs that a pipeline drops and the inputs it gains. */
  void reviewDeprecations(String pipelineId, PolicyReview review) {
    if (!review.rules().deprecation().required()) {
      return;
    }
    Optional<PipelineSpec> old = Optional.ofNullable(before.get(pipelineId));
    Optional<PipelineSpec> next = Optional.ofNullable(after.get(pipelineId));
    old.stream()
        .flatMap(spec -> spec.outputs().stream())
        .map(OutputSpec::asset)
        .filter(asset -> next.flatMap(spec -> spec.output(asset)).isEmpty())
        .flatMap(asset -> review.facts().asset(asset).stream())
        .filter(asset -> asset.producer().equals(Optional.of(pipelineId)))
        .forEach(asset -> reviewRemoval(asset, review));
    next.stream()
        .flatMap(spec -> reads(spec).filter(asset -> spec.output(asset).isEmpty()))
        .filter(asset -> old.stream().flatMap(DeployedPipelines::reads).noneMatch(asset::equals))
        .filter(asset -> review.facts().asset(asset).flatMap(AssetRow::deprecatedAt).isPresent())
        .map(
            "%1$s is deprecated, and takes no new readers. See 'pipeline assets show %1$s'."
                ::formatted)
        .forEach(finding -> review.refuse(PolicyRule.DEPRECATION, finding));
  }

  private void reviewRemoval(AssetRow asset, PolicyReview review) {
    List<String> consumers = new ArrayList<>(review.facts().consumers(asset.name()));
    after.values().stream()
        .filter(spec -> reads(spec).anyMatch(asset.name()::equals))
        .forEach(spec -> consumers.add(spec.pipelineId()));
    if (consumers.isEmpty()) {
      return;
    }
    String names = String.join(", ", RunAdmission.shown(consumers.stream().sorted().toList()));
    String finding = asset.name() + " would no longer be produced, and is read by " + names + ". ";
    long notice = EpochMicros.of(review.rules().deprecation().notice());
    Optional<Instant> noticeEnd =
        asset.deprecatedAt().map(at -> EpochMicros.toInstant(at + notice));
    if (noticeEnd.isEmpty()) {
      String advice = "First: pipeline assets deprecate " + asset.name() + " --reason TEXT.";
      review.refuse(PolicyRule.DEPRECATION, finding + advice);
    } else if (noticeEnd.get().isAfter(review.facts().now())) {
      Instant end = noticeEnd.get().truncatedTo(ChronoUnit.SECONDS);
      review.refuse(PolicyRule.DEPRECATION, finding + "Its notice runs until " + end + ".");
    } else {
      review.add(review.rules().allow(PolicyRule.DEPRECATION, finding + "It was deprecated."));
    }
  }

  /** Strikes out each pipeline that needs none of the others. Any that remain lead to a cycle. */
  private void requireNoCycle(Map<String, String> producers) {
    Map<String, Set<String>> needs = new TreeMap<>();
    after.forEach((id, spec) -> needs.put(id, upstream(spec, producers)));
    while (needs.values().removeIf(Set::isEmpty)) {
      needs.values().forEach(upstream -> upstream.retainAll(needs.keySet()));
    }
    if (needs.isEmpty()) {
      return;
    }
    List<String> path = new ArrayList<>();
    String at = needs.keySet().iterator().next();
    while (!path.contains(at)) {
      path.add(at);
      at = requireNonNull(needs.get(at)).iterator().next();
    }
    List<String> loop = path.subList(path.indexOf(at), path.size());
    String advice =
        loop.size() == 1
            ? "To read its own earlier output, give that input 'partitions: {missing: skip}'."
            : "Remove one of those inputs.";
    throw PipelineException.invalid(
        "Cannot deploy a cycle: %s reads from %s. %s"
            .formatted(String.join(" reads from ", loop), at, advice));
  }

  /** A pipeline may read its own earlier output, if its first run can do without. */
  private static Set<String> upstream(PipelineSpec spec, Map<String, String> producers) {
    return spec.inputs().stream()
        .filter(in -> in.external().isEmpty() && producers.containsKey(in.asset()))
        .filter(in -> spec.output(in.asset()).isEmpty() || in.onMissing() != OnMissing.SKIP)
        .map(in -> requireNonNull(producers.get(in.asset())))
        .collect(toCollection(TreeSet::new));
  }

  /** Returns the assets that a pipeline reads, without its external inputs. */
  static Stream<String> reads(PipelineSpec spec) {
    return spec.inputs().stream().filter(input -> input.external().isEmpty()).map(InputSpec::asset);
  }
}
