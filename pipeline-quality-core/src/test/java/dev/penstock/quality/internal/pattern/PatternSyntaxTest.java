package dev.penstock.quality.internal.pattern;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.quality.Data;
import dev.penstock.quality.DataContract;
import dev.penstock.quality.EngineCarrier;
import dev.penstock.quality.Property;
import dev.penstock.quality.SampleRow;
import dev.penstock.quality.internal.draft.ContractChange;
import dev.penstock.quality.internal.draft.ContractDiff;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.check.ContractText;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Which patterns are refused, and how large the others may be. */
class PatternSyntaxTest {
  @TempDir Path folder;

  private static DataContract matching(String pattern) {
    return DataContract.builder("orders")
        .property(Property.string("text").pattern(pattern))
        .build();
  }

  private static Data values(String... values) {
    return Data.of(List.of(values).stream().map(value -> Map.of("text", value)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          \\Aa => at character 2: \\A has no meaning here; write ^
          a\\z => write $
          a\\Z => \\n?$
          \\Qa.b\\E => put \\ before each sign
          (?i)a => write [Aa] for (?i)a
          (?s:.) => there are no flags
          a*+ => no possessive repeats
          a{2}+ => no possessive repeats
          (?>a) => no atomic groups
          (?P<a>b) => (?<name>...)
          \\p{Alpha} => write [A-Za-z], or \\p{Alphabetic}
          [\\p{Punct}] => write [!-/:-@\\[-`{-~]
          \\p{IsLatin} => \\p{Script=Greek}
          \\p{Emoji} => not one that Penstock knows
          \\pL => \\p{L}
          \\h => write [\\t\\p{Zs}]
          \\R => \\r\\n
          \\e => \\x1B
          \\x{41} => \\u{1F600}
          \\u{110000} => \\u{1F600}
          \\0101 => \\xE9
          [a-c&&[^b]] => (?!b)[a-c]
          [a-z&&def] => && does not intersect classes
          [a-c[x-z]] => [a-cx-z]
          [[:alpha:]] => holds no other class
          [^]a] => write \\] for the character
          [\\s-a-z] => unclear which - makes a range
          [z-a] => out of order
          a{3,2} => out of order
          a{,2} => write {0,n}
          a** => nothing to repeat
          ^* => nothing to repeat
          a) => no group is open
          [a => a class is not closed
          a\\ => nothing follows
          (?<a>x)(?<a>y) => two groups have this name
          (a)\\2 => a group that it lacks
          (?:(a)|b)+\\1 => a back reference that Penstock cannot follow
          (?<=a+)b => write a count such as
          a{99999999999} => the limit of 1,000,000
          (?:(?:^|\\w){1000}){1000} => too large to compile
          """)
  void whatIsNotEcma262IsRefusedWithAWayOut(String pattern, String advice) {
    assertThatThrownBy(() -> matching(pattern))
        .isInstanceOf(PipelineException.class)
        .hasMessageContaining(advice);
  }

  @ParameterizedTest
  @EnumSource(names = {"RECORDS", "POSTGRESQL", "PARQUET"})
  void largePatternsWorkUpToTheLimits(EngineCarrier engine) throws Exception {
    for (String pattern :
        List.of(
            "(".repeat(50) + "a" + ")?".repeat(50) + "^a$",
            "^(?:" + "bc|".repeat(3_331) + "a)$",
            "^" + "\\S{0,255}".repeat(8) + "(?:a|b)",
            "^" + "a{0,255}".repeat(7) + "$",
            "^a{1,1000000}$")) {
      assertThat(
              faults(
                  engine.check(
                      matching(pattern).checker(), SampleRow.with("text", "a", "c"), folder)))
          .containsExactly("text_pattern FAILED 1");
    }
  }

  /** The stack limits a value's length by the groups that each round enters. */
  @ParameterizedTest
  @CsvSource({"(a|bc)*", "(?:a|bc)*"})
  void aRepeatedChoiceStaysOneGroup(String pattern) {
    assertThat(JavaRegex.of(PatternParser.parse(pattern)).pattern()).startsWith("(?:a|bc)*");
  }

  @Test
  void largerOnesAreRefused() {
    assertThatThrownBy(() -> matching("(".repeat(51) + ")".repeat(51)))
        .hasMessageContaining("nested past the limit of 50");
    assertThatThrownBy(() -> matching("a".repeat(10_001)))
        .hasMessageContaining("past the limit of 10,000 characters");
  }

  @ParameterizedTest
  @CsvSource({
    "email, ann@example.org",
    "uuid, 123e4567-e89b-12d3-a456-426614174000",
    "uri, https://example.org/a",
    "hostname, example.org",
    "ipv4, 192.0.2.1",
    "ipv6, 2001:db8::1",
    "byte, YWJj",
    "date, 2024-02-29",
    "date-time, 2024-02-29T10:00:00Z"
  })
  void aFormatTakesNoSpaceAtTheEnd(String format, String good) {
    assertThat(
            faults(
                columns(
                        "name: text, logicalType: string, logicalTypeOptions: {format: "
                            + format
                            + "}")
                    .check(
                        values(
                            good, good + "\n", good + "\r\n", good + "\u2028", good + "\u00a0"))))
        .containsExactly("text_format FAILED 4");
  }

  @Test
  void aLongValueInBase64IsJudged() {
    String good = "YWJj".repeat(200_000);
    assertThat(
            faults(
                columns("name: text, logicalType: string, logicalTypeOptions: {format: byte}")
                    .check(values(good, good + "="))))
        .containsExactly("text_format FAILED 1");
  }

  @Test
  void aStoredContractWithAPatternOfJavaCanStillBeCompared() {
    String now = matching("^a$").toYaml();
    ContractText stored = new ContractText("c", now.replace("^a$", "(?i)a"));

    assertThat(
            ContractDiff.between(
                OdcsLoader.describe(stored), OdcsLoader.load(new ContractText("c", now))))
        .map(ContractChange::kind)
        .containsExactly(ContractChange.Kind.BREAKING);
    assertThatThrownBy(() -> OdcsLoader.load(stored)).hasMessageContaining("there are no flags");
  }
}
