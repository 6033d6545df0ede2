package dev.penstock.controlplane.internal.jdbc.publication;

import static java.util.stream.Collectors.groupingBy;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.check.CheckSpec;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.model.quality.SchemaField;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.IncrementConflicts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Judges one version by the results that name it. */
public final class QualityGate {
  private final PipelineSpec definition;
  private final Map<AssetSlot, List<GateSubmission.SubmittedResults>> results;

  public QualityGate(PipelineSpec definition, GateSubmission submission) {
    this.definition = definition;
    results =
        submission.results().stream().collect(groupingBy(GateSubmission.SubmittedResults::slot));
  }

  public GateVerdict judge(GateSubmission.SubmittedVersion version) {
    OutputSpec output = definition.output(version.slot().asset()).orElseThrow();
    Optional<ContractText> contract = output.contract();
    Optional<GateSubmission.SubmittedResults> named =
        results.getOrDefault(version.slot(), List.of()).stream()
            .filter(found -> found.version().equals(version.version()))
            .findFirst();
    Optional<List<StoredCheckResult>> submitted =
        named.map(GateSubmission.SubmittedResults::checks);
    List<SchemaField> fields = named.map(GateSubmission.SubmittedResults::fields).orElse(List.of());
    Optional<TextFileFormat> reading = named.flatMap(GateSubmission.SubmittedResults::reading);
    List<StoredCheckResult> checks =
        new ArrayList<>(
            contract.isEmpty()
                ? submitted.orElse(List.of())
                : submitted.filter(found -> version.fenced()).orElse(List.of(missing("contract"))));
    // An older worker passes over 'checks', and must not publish what they have not seen.
    for (CheckSpec check : output.customChecks()) {
      if (checks.stream().noneMatch(result -> result.id().startsWith(check.resultId("")))) {
        checks.add(missing(check.id()));
      }
    }
    if (contract.isEmpty() && checks.isEmpty()) {
      return new GateVerdict(QualityStatus.UNCHECKED, checks, Optional.empty(), fields, reading);
    }
    return new GateVerdict(
        StoredCheckResult.status(checks),
        checks,
        contract.map(ContractText::text).map(UniqueIds::digest),
        fields,
        reading);
  }

  /**
   * Results on output that a job wrote in place, with no contract, come too late to hold it back.
   */
  boolean blocks(GateSubmission.SubmittedVersion version, GateVerdict verdict) {
    return (version.fenced() || verdict.contractDigest().isPresent())
        && verdict.status() == QualityStatus.FAILED
        && (!definition.policies().reportOnly()
            || verdict.checks().stream().anyMatch(IncrementConflicts::losesData));
  }

  private static StoredCheckResult missing(String id) {
    return new StoredCheckResult(
        id,
        CheckOutcome.ERROR,
        Severity.ERROR,
        Optional.empty(),
        "No results were submitted for this version.");
  }
}
