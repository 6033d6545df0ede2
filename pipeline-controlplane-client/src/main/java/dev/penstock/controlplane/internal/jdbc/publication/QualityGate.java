package dev.penstock.controlplane.internal.jdbc.publication;

import static java.util.stream.Collectors.groupingBy;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.check.Contract;
import dev.penstock.runtime.internal.model.Check;
import dev.penstock.runtime.internal.model.Field;
import dev.penstock.runtime.internal.model.Ids;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.TextReading;
import dev.penstock.runtime.internal.model.Verdict;
import dev.penstock.runtime.internal.protocol.Submission;
import dev.penstock.runtime.internal.sink.IncrementConflicts;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Judges one version by the results that name it. */
final class QualityGate {
  private final PipelineSpec definition;
  private final Map<Slot, List<Submission.Results>> results;

  QualityGate(PipelineSpec definition, Submission submission) {
    this.definition = definition;
    results = submission.results().stream().collect(groupingBy(Submission.Results::slot));
  }

  Verdict judge(Submission.Version version) {
    Optional<Contract> contract =
        definition.output(version.slot().asset()).orElseThrow().contract();
    Optional<Submission.Results> named =
        results.getOrDefault(version.slot(), List.of()).stream()
            .filter(found -> found.version().equals(version.version()))
            .findFirst();
    Optional<List<Check>> submitted = named.map(Submission.Results::checks);
    List<Field> fields = named.map(Submission.Results::fields).orElse(List.of());
    Optional<TextReading> reading = named.flatMap(Submission.Results::reading);
    List<Check> checks =
        contract.isEmpty()
            ? submitted.orElse(List.of())
            : submitted.filter(found -> version.fenced()).orElse(List.of(missing()));
    if (contract.isEmpty() && checks.isEmpty()) {
      return new Verdict(QualityStatus.UNCHECKED, checks, Optional.empty(), fields, reading);
    }
    return new Verdict(
        Check.status(checks),
        checks,
        contract.map(Contract::text).map(Ids::digest),
        fields,
        reading);
  }

  /**
   * Results on output that a job wrote in place, with no contract, come too late to hold it back.
   */
  boolean blocks(Submission.Version version, Verdict verdict) {
    return (version.fenced() || verdict.contractDigest().isPresent())
        && verdict.status() == QualityStatus.FAILED
        && (!definition.policies().reportOnly()
            || verdict.checks().stream().anyMatch(IncrementConflicts::losesData));
  }

  private static Check missing() {
    return new Check(
        "contract",
        CheckOutcome.ERROR,
        Severity.ERROR,
        Optional.empty(),
        "No results were submitted for this version.");
  }
}
