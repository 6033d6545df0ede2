package dev.penstock.lineage.internal;

import dev.penstock.internal.shaded.openlineage.client.OpenLineage;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Check results, as the standard's facets have them. */
final class CheckFacets {
  /** Keeps an event within what backends take. */
  static final int MAX = 500;

  private CheckFacets() {}

  static OpenLineage.DataQualityAssertionsDatasetFacet assertions(
      OpenLineage model, EventDataset output) {
    return model.newDataQualityAssertionsDatasetFacet(
        worst(output)
            .map(
                check ->
                    model
                        .newDataQualityAssertionsDatasetFacetAssertionsBuilder()
                        .assertion(check.id())
                        .success(passed(check))
                        .severity(severity(check))
                        .actual(check.observed().map(BigDecimal::toPlainString).orElse(null))
                        .build())
            .toList());
  }

  static OpenLineage.TestRunFacet tests(OpenLineage model, List<EventDataset> outputs) {
    return model.newTestRunFacet(
        outputs.stream()
            .flatMap(
                output ->
                    worst(output)
                        .map(
                            check ->
                                model
                                    .newTestExecutionBuilder()
                                    .name(output.asset().orElse("") + "." + check.id())
                                    .status(passed(check) ? "pass" : "fail")
                                    .severity(severity(check))
                                    .description(passed(check) ? null : check.message())
                                    .actual(
                                        check
                                            .observed()
                                            .map(BigDecimal::toPlainString)
                                            .orElse(null))
                                    .build()))
            .toList());
  }

  /** One result for each rule over all partitions, and first those that did not pass. */
  private static Stream<CheckResult> worst(EventDataset output) {
    Map<String, CheckResult> byId = new LinkedHashMap<>();
    output
        .checks()
        .forEach(
            check -> byId.merge(check.id(), check, (kept, next) -> passed(kept) ? next : kept));
    return byId.values().stream().sorted(Comparator.comparing(CheckFacets::passed)).limit(MAX);
  }

  private static boolean passed(CheckResult check) {
    return check.outcome() == CheckOutcome.PASSED;
  }

  private static String severity(CheckResult check) {
    return check.severity() == Severity.ERROR ? "error" : "warn";
  }
}
