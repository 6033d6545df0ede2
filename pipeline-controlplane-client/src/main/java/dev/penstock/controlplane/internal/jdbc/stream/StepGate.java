package dev.penstock.controlplane.internal.jdbc.stream;

import dev.penstock.controlplane.internal.jdbc.publication.QualityGate;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StepWaiver;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Judges one step by the results that it submits, and by the waiver that is in force. */
record StepGate(PipelineSpec definition, StepSubmission step) {

  /** The verdict on the step's part in one output, as for a batch run's version. */
  GateVerdict verdict(String asset) {
    return gate(asset).judge(version(asset));
  }

  /**
   * The ids of the checks that stop the step, by asset. An output that nothing stops is left out.
   *
   * @throws PipelineException if the step forgives more than the waiver does
   */
  Map<String, List<String>> blockers(Optional<StepWaiver> waiver) {
    Map<String, List<String>> blockers = new TreeMap<>();
    for (OutputSpec output : definition.outputs()) {
      String asset = output.asset();
      Map<String, Long> forgiven = step.output(asset).forgiven();
      forgiven.forEach((rule, count) -> requireAllowed(waiver, asset, rule, count));
      List<String> ids =
          verdict(asset).checks().stream()
              .filter(it -> it.outcome() != CheckOutcome.PASSED && it.severity() == Severity.ERROR)
              .map(StoredCheckResult::id)
              .filter(
                  id ->
                      !definition.policies().reportOnly() || id.equals(StepSubmission.LETTER_CHECK))
              .filter(id -> !forgiven.containsKey(id))
              .toList();
      if (!ids.isEmpty()) {
        blockers.put(asset, ids);
      }
    }
    return blockers;
  }

  /**
   * What an approver is asked to forgive, by asset and rule. It includes what an earlier approval
   * forgave in this step, since the new waiver replaces that one.
   */
  Map<String, Map<String, Long>> toForgive(Map<String, List<String>> blockers) {
    Map<String, Map<String, Long>> all = new TreeMap<>();
    step.outputs()
        .forEach(
            (asset, output) -> {
              Map<String, Long> rules = new TreeMap<>(output.forgiven());
              blockers
                  .getOrDefault(asset, List.of())
                  .forEach(id -> rules.put(id, output.violations().getOrDefault(id, 0L)));
              all.put(asset, rules);
            });
    return all;
  }

  private void requireAllowed(Optional<StepWaiver> waiver, String asset, String rule, long count) {
    // A step that has violations cannot pass by leaving none of them out.
    long least = Math.min(1, step.output(asset).violations().getOrDefault(rule, 0L));
    if (waiver
        .flatMap(it -> it.allowance(asset, rule))
        .filter(left -> count >= least && count <= left)
        .isEmpty()) {
      throw PipelineException.invalid(
          "Cannot decide step %s of %s: it forgives %s of %s in %s, and no approval covers that."
              .formatted(
                  step.number(),
                  definition.pipelineId(),
                  SafeText.count(count, "violation"),
                  SafeText.quote(rule),
                  asset));
    }
  }

  private QualityGate gate(String asset) {
    StepSubmission.StepOutput output = step.output(asset);
    GateSubmission.SubmittedResults results =
        new GateSubmission.SubmittedResults(
            AssetSlot.whole(asset),
            step.version(),
            output.checks(),
            output.fields(),
            Optional.empty());
    return new QualityGate(
        definition,
        new GateSubmission(List.of(), List.of(results), Map.of(), AttemptProgress.NONE));
  }

  private GateSubmission.SubmittedVersion version(String asset) {
    return new GateSubmission.SubmittedVersion(
        AssetSlot.whole(asset),
        step.version(),
        true,
        "",
        FileTotals.NONE,
        Optional.empty(),
        "",
        Optional.empty());
  }
}
