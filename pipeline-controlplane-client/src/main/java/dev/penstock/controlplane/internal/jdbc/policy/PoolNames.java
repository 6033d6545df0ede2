package dev.penstock.controlplane.internal.jdbc.policy;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.List;
import java.util.Optional;

/**
 * Keeps definitions and the policy agreed on which pools there are. This is no rule of the policy,
 * since those are checked again at the gate, where a pool that has gone no longer matters.
 */
public final class PoolNames {
  private PoolNames() {}

  /** Refuses a definition whose pool the policy lacks. The action completes "Cannot ACTION". */
  public static void requireKnown(PolicyDocument rules, PipelineSpec spec, String action) {
    Optional<String> unknown =
        spec.limits().pool().filter(pool -> !rules.pools().containsKey(pool));
    if (unknown.isPresent()) {
      String choices =
          rules.pools().isEmpty()
              ? "It has no pools"
              : "Its pools are: "
                  + SafeText.shorten(String.join(", ", rules.pools().keySet()), 1_000);
      throw PipelineException.invalid(
          "Cannot %s %s: the policy has no pool '%s'. %s. Correct runtime_config.pool, or apply a policy with 'pools: {%s: N}'."
              .formatted(action, spec.pipelineId(), unknown.get(), choices, unknown.get()));
    }
  }

  /**
   * Refuses a policy without the pool of a deployed pipeline, all of whose runs would then fail.
   */
  static void requireKept(PolicyDocument next, List<PipelineSpec> deployed) {
    List<String> stranded =
        deployed.stream()
            .flatMap(
                spec ->
                    spec
                        .limits()
                        .pool()
                        .filter(pool -> !next.pools().containsKey(pool))
                        .map(pool -> pool + " (" + spec.pipelineId() + ")")
                        .stream())
            .toList();
    if (!stranded.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot apply the policy: it leaves out pools that deployed pipelines use: %s. Keep those pools, or first deploy the pipelines without them."
              .formatted(SafeText.shorten(String.join(", ", stranded), 1_000)));
    }
  }
}
