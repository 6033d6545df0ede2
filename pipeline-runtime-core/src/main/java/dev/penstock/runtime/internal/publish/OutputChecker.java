package dev.penstock.runtime.internal.publish;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.check.CheckSpec;
import dev.penstock.runtime.internal.check.ContractReport;
import dev.penstock.runtime.internal.check.DefaultSealedOutput;
import dev.penstock.runtime.internal.check.InstalledChecks;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.runtime.spi.FailureClassifier;
import dev.penstock.runtime.spi.quality.CheckReport;
import dev.penstock.runtime.spi.quality.OutputCheck;
import dev.penstock.runtime.spi.quality.RunFacts;
import dev.penstock.runtime.spi.quality.SealedOutput;
import dev.penstock.runtime.spi.quality.SealedPart;
import java.util.Collections;
import java.util.List;

/** Runs the checks of one sealed output: its contract's, and then those under {@code checks}. */
record OutputChecker(ClaimedAttempt claim, InstalledChecks installed, DefaultRunOutput output) {
  /**
   * Returns the contract's report for each part. The results of other checks join those that the
   * job emitted, and so are masked, shortened and withheld in the same way.
   */
  List<ContractReport> run(List<SealedPart> parts, RunFacts facts) throws InterruptedException {
    OutputSpec spec = output.spec();
    SealedOutput sealed =
        new DefaultSealedOutput(
            List.copyOf(parts),
            output.layout().timeline().zone(),
            claim.spec().policies().isSensitive(),
            spec.format(),
            spec.encoding(),
            spec.nullValues(),
            facts);
    List<ContractReport> contract = Collections.nCopies(parts.size(), ContractReport.NONE);
    for (CheckSpec check : spec.allChecks()) {
      List<CheckReport> reports = run(check, sealed);
      if (check.name().equals(CheckSpec.CONTRACT)) {
        contract = reports.stream().map(ContractReport.class::cast).toList();
      } else {
        emit(check, reports, parts);
      }
    }
    return contract;
  }

  private List<CheckReport> run(CheckSpec check, SealedOutput sealed) throws InterruptedException {
    OutputCheck engine =
        output
            .engine()
            .filter(own -> check.name().equals(CheckSpec.CONTRACT))
            .orElseGet(() -> installed.create(output.spec().declaredAsset(), check));
    try {
      return List.copyOf(engine.check(sealed));
    } catch (InterruptedException | JobFailure | PipelineException e) {
      throw e;
    } catch (Exception | LinkageError e) {
      if (e instanceof RuntimeException unchecked && check.name().equals(CheckSpec.CONTRACT)) {
        throw unchecked;
      }
      Classification level = claim.spec().policies().classification();
      throw new JobFailure(
          FailureAnalysis.classify(e, FailureClassifier.Phase.EXECUTE, false)
              .orElse(FailureClass.CONFIG_OR_BUG),
          "Cannot check %s with %s: %s."
              .formatted(
                  output.spec().asset(),
                  check.id(),
                  FailureAnalysis.describe(e, claim.references().redactor(), level)),
          e);
    }
  }

  private void emit(CheckSpec check, List<CheckReport> reports, List<SealedPart> parts) {
    if (reports.size() != parts.size() || reports.stream().anyMatch(it -> it.results().isEmpty())) {
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          "Cannot check %s: the check %s did not report on each part. Have it return one report for each, with at least one result."
              .formatted(output.spec().asset(), check.id()));
    }
    for (int i = 0; i < parts.size(); i++) {
      for (CheckResult it : reports.get(i).results()) {
        output
            .emitted()
            .add(
                parts.get(i).partition(),
                new StoredCheckResult(
                    check.resultId(it.id()),
                    it.outcome(),
                    it.severity(),
                    it.observed(),
                    it.message()));
      }
    }
  }
}
