package dev.penstock.runtime.internal.model.stream;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What an approver is asked to forgive in a blocked step, whose input is then read again.
 *
 * @param definitionDigest the waiver is dropped under any other definition, which makes other rows
 * @param until where the blocked step ended. The waiver covers the steps that begin before it
 * @param allowed by asset and rule, how many more violations may be forgiven; 0 for an aggregate
 */
public record StepWaiver(
    String approvalId,
    String runId,
    String definitionDigest,
    boolean approved,
    StreamPosition until,
    Map<String, Map<String, Long>> allowed) {

  public StepWaiver granted() {
    return new StepWaiver(approvalId, runId, definitionDigest, true, until, allowed);
  }

  /** How many violations of a rule may still be forgiven; empty if the rule is not waived. */
  public Optional<Long> allowance(String asset, String rule) {
    return Optional.ofNullable(allowed.getOrDefault(asset, Map.of()).get(rule));
  }

  /** What is left of a granted waiver after a step. */
  public Optional<StepWaiver> after(StepSubmission step) {
    if (step.reset() || step.position().distanceTo(until.within(step.position())) == 0) {
      return Optional.empty();
    }
    Map<String, Map<String, Long>> left = new TreeMap<>();
    allowed.forEach(
        (asset, rules) -> {
          Map<String, Long> rest = new TreeMap<>(rules);
          rest.replaceAll(
              (rule, count) -> count - step.output(asset).forgiven().getOrDefault(rule, 0L));
          left.put(asset, rest);
        });
    return Optional.of(new StepWaiver(approvalId, runId, definitionDigest, true, until, left));
  }
}
