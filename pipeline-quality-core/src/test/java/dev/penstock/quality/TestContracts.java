package dev.penstock.quality;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.CheckResult;
import java.util.List;
import java.util.stream.Stream;

/** Contracts and results in brief. */
public final class TestContracts {
  private TestContracts() {}

  /** A contract whose one schema object has these lines, from line 5 on. */
  public static DataContract contract(String object) {
    return DataContract.parse(
        "apiVersion: v3.1.0\nkind: DataContract\nschema:\n  - name: orders\n" + object.indent(4));
  }

  /** A contract with these properties, each the inside of a flow mapping, from line 6 on. */
  public static DataContract columns(String... properties) {
    return contract(
        Stream.of(properties)
            .map(it -> "  - {" + it + "}\n")
            .collect(joining("", "properties:\n", "")));
  }

  /** One of Penstock's own rules, as a flow mapping. */
  static String own(String implementation) {
    return "{type: custom, engine: penstock, implementation: {" + implementation + "}}";
  }

  public static CheckResult result(QualityReport report, String id) {
    return report.checks().stream()
        .filter(result -> result.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new AssertionError("No " + id + " in " + report.checks()));
  }

  /** The results that did not pass, each as "id OUTCOME observed". */
  public static List<String> faults(QualityReport report) {
    return report.failedChecks().stream().map(TestContracts::brief).toList();
  }

  public static String brief(CheckResult result) {
    return result.id()
        + " "
        + result.outcome()
        + result.observed().map(figure -> " " + figure.toPlainString()).orElse("");
  }
}
