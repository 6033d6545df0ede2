package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.result;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;

/** Patterns on which ECMA-262 differs from Java, PostgreSQL or RE2. */
public final class PatternCases {
  /** The pattern is found in just these of the {@link #VALUES}. */
  public record Case(String pattern, List<String> found) {}

  public static final List<String> VALUES =
      List.of(
          "AB",
          "AB\n",
          "AB\r",
          "\nAB",
          "AB\u2028",
          "a\u00a0b",
          "a\ufeffb",
          "a\u0085b",
          "a\u000bb",
          "a\nb",
          "a\bb",
          "a&b",
          "a[b",
          "a]b",
          "a{b}",
          "aéb",
          "a😀b",
          "a٣b",
          "a3b",
          "a-b",
          "b",
          "aba");

  public static final List<Case> CASES =
      List.of(
          found("^[A-Z]{2}$", "AB"),
          found("B$", "AB", "\nAB"),
          found("^AB.$"),
          found("^a\\sb$", "a\u00a0b", "a\ufeffb", "a\u000bb", "a\nb"),
          found("^a[^\\S\\n]b$", "a\u00a0b", "a\ufeffb", "a\u000bb"),
          found("^a(?![ -~])\\Sb$", "a\u0085b", "a\bb", "aéb", "a😀b", "a٣b"),
          found("^a(?=[\\n\\x85]).b$", "a\u0085b"),
          found("^a\\wb$", "a3b"),
          found("^a\\db$", "a3b"),
          found("^a\\b[é3]\\bb$", "aéb"),
          found("a\\B[é3]", "a3b"),
          found("[]"),
          found("^AB[^]$", "AB\n", "AB\r", "AB\u2028"),
          found("^a[[\\]]b$", "a[b", "a]b"),
          found("^[^[\\]a]+$", "AB", "AB\n", "AB\r", "\nAB", "AB\u2028", "b"),
          found("^a[3&&é]b$", "a3b", "a&b", "aéb"),
          found("a\\vb", "a\u000bb"),
          found("a[\\b\\0]b", "a\bb"),
          found("a\\cjb", "a\nb"),
          found("a[\\xe9\\u0663]b", "aéb", "a٣b"),
          found("a\\u{1F600}b", "a😀b"),
          found("a[\\ud83d\\ude00-\\ud83d\\ude4f]b", "a😀b"),
          found("^a[^\\0-\\uffff]b$", "a😀b"),
          found("(?<=a.)b(?<=😀b)", "a😀b"),
          found("^a\\p{Nd}b$", "a3b", "a٣b"),
          found("^a[^\\P{Script=Latin}]b$", "aéb"),
          found("^(?<first_letter>a)?b\\k<first_letter>$", "b", "aba"),
          found("^(?:(a)|b)\\1$", "b"),
          found("^(?:^|b){2}$", "b"),
          found("a{b}|a]b", "a{b}", "a]b"),
          found("^a[\\d-&]b$", "a3b", "a-b", "a&b"));

  private PatternCases() {}

  private static Case found(String pattern, String... values) {
    return new Case(pattern, List.of(values));
  }

  /** Checks all cases in one contract, since each check costs a table or a Spark job. */
  static void assertOn(RowCarrier engine, Path folder) throws Exception {
    Property text = Property.string("text");
    for (int i = 0; i < CASES.size(); i++) {
      Case each = CASES.get(i);
      text = text.rule(Rule.valuesNotMatching(each.pattern()).mustBe(0).id("case_" + i));
    }
    QualityReport report =
        engine.check(
            DataContract.builder("orders").property(text).build().checker(),
            SampleRow.with("text", VALUES.toArray()),
            folder);
    for (int i = 0; i < CASES.size(); i++) {
      Case each = CASES.get(i);
      assertThat(result(report, "case_" + i).observed().map(Number::intValue))
          .as(each.pattern())
          .contains(VALUES.size() - each.found().size());
    }
  }
}
