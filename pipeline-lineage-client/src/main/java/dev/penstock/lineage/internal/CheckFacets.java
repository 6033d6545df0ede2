package dev.penstock.lineage.internal;

import dev.penstock.internal.shaded.openlineage.client.OpenLineage;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns check results into OpenLineage's assertion and test facets. */
final class CheckFacets {
  /** The most results of one output, which keeps an event small enough for backends. */
  static final int MAX = 500;

  private CheckFacets() {}

  static OpenLineage.DataQualityAssertionsDatasetFacet assertions(
      OpenLineage model, EventDataset output) {
    List<OpenLineage.DataQualityAssertionsDatasetFacetAssertions> all = new ArrayList<>();
    for (CheckResult check : worstResults(output)) {
      var assertion = model.newDataQualityAssertionsDatasetFacetAssertionsBuilder();
      assertion.assertion(check.id()).success(passed(check)).severity(severity(check));
      all.add(assertion.actual(actual(check)).build());
    }
    return model.newDataQualityAssertionsDatasetFacet(all);
  }

  static OpenLineage.TestRunFacet tests(OpenLineage model, List<EventDataset> outputs) {
    List<OpenLineage.TestExecution> all = new ArrayList<>();
    for (EventDataset output : outputs) {
      for (CheckResult check : worstResults(output)) {
        var test = model.newTestExecutionBuilder();
        test.name(output.asset().orElse("") + "." + check.id()).severity(severity(check));
        test.status(passed(check) ? "pass" : "fail").actual(actual(check));
        all.add(test.description(passed(check) ? null : check.message()).build());
      }
    }
    return model.newTestRunFacet(all);
  }

  /** The worst result of each rule over all partitions, with the failures first. */
  private static List<CheckResult> worstResults(EventDataset output) {
    Map<String, CheckResult> byId = new LinkedHashMap<>();
    for (CheckResult check : output.checks()) {
      byId.merge(check.id(), check, (kept, next) -> passed(kept) ? next : kept);
    }
    return byId.values().stream()
        .sorted(Comparator.comparing(CheckFacets::passed))
        .limit(MAX)
        .toList();
  }

  private static @Nullable String actual(CheckResult check) {
    return check.observed().map(BigDecimal::toPlainString).orElse(null);
  }

  private static boolean passed(CheckResult check) {
    return check.outcome() == CheckOutcome.PASSED;
  }

  private static String severity(CheckResult check) {
    return check.severity() == Severity.ERROR ? "error" : "warn";
  }
}
