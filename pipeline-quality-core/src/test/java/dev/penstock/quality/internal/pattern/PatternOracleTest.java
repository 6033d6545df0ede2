package dev.penstock.quality.internal.pattern;

import static dev.penstock.quality.TestContracts.result;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.penstock.quality.DataContract;
import dev.penstock.quality.EngineCarrier;
import dev.penstock.quality.PatternCases;
import dev.penstock.quality.Property;
import dev.penstock.quality.QualityReport;
import dev.penstock.quality.Rule;
import dev.penstock.quality.SampleRow;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares with the matcher of Node.js. {@code -Dpenstock.node=required} forbids skipping. */
class PatternOracleTest {
  /**
   * Prints a line for each pattern, with a 1 for each value that it is found in. It tries each
   * start by itself, since V8's own search may start between the halves of a character.
   */
  private static final String SCRIPT =
      """
      const {patterns, values} = JSON.parse(require('fs').readFileSync(0, 'utf8'));
      for (const pattern of patterns) {
        let regex;
        try { regex = new RegExp(pattern, 'uy'); } catch { regex = new RegExp(pattern, 'y'); }
        console.log(values.map(value => {
          let start = 0;
          return +[...value, ''].some(character => {
            regex.lastIndex = start;
            start += character.length;
            return regex.test(value);
          });
        }).join(''));
      }
      """;

  private final RandomPatterns random = new RandomPatterns(Long.getLong("penstock.seed", 1));
  private final List<String> values = Stream.generate(random::value).limit(100).toList();
  @TempDir Path folder;

  private static List<String> askNode(List<String> patterns, List<String> values) throws Exception {
    Process node;
    try {
      node = new ProcessBuilder("node", "-e", SCRIPT).redirectErrorStream(true).start();
    } catch (IOException e) {
      assertThat(System.getProperty("penstock.node")).as(e.getMessage()).isNotEqualTo("required");
      return abort("Node.js is not installed");
    }
    try (OutputStream in = node.getOutputStream()) {
      in.write(JsonCodec.write(Map.of("patterns", patterns, "values", values)).getBytes(UTF_8));
    }
    String answers = new String(node.getInputStream().readAllBytes(), UTF_8);
    assertThat(node.waitFor()).as(answers).isZero();
    return answers.lines().toList();
  }

  private static boolean isTaken(String pattern) {
    try {
      JavaRegex.of(PatternParser.parse(pattern));
      return true;
    } catch (IllegalArgumentException e) {
      assertThat(e)
          .as(pattern)
          .hasMessageMatching("has a (back reference|look-behind) .*|.*a class ends.*");
      return false;
    }
  }

  @Test
  void theFixedCasesAreRight() throws Exception {
    assertThat(
            askNode(
                PatternCases.CASES.stream().map(PatternCases.Case::pattern).toList(),
                PatternCases.VALUES))
        .isEqualTo(
            PatternCases.CASES.stream()
                .map(
                    each ->
                        PatternCases.VALUES.stream()
                            .map(value -> each.found().contains(value) ? "1" : "0")
                            .collect(joining()))
                .toList());
  }

  @Test
  void javaFindsWhatNodeFinds() throws Exception {
    List<String> patterns =
        Stream.generate(random::pattern)
            .filter(PatternOracleTest::isTaken)
            .limit(Integer.getInteger("penstock.patterns", 4_000))
            .toList();
    List<String> answers = askNode(patterns, values);
    for (int i = 0; i < patterns.size(); i++) {
      Pattern java = JavaRegex.of(PatternParser.parse(patterns.get(i)));
      for (int j = 0; j < values.size(); j++) {
        assertThat(java.matcher(values.get(j)).find())
            .as("%s in '%s'", patterns.get(i), values.get(j))
            .isEqualTo(answers.get(i).charAt(j) == '1');
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RECORDS", "POSTGRESQL", "PARQUET"})
  void anEngineCountsWhatNodeCounts(EngineCarrier engine) throws Exception {
    List<String> patterns =
        Stream.generate(random::pattern)
            .filter(PatternOracleTest::isTaken)
            .filter(it -> engine == EngineCarrier.RECORDS || SqlRegex.RE2.translate(it).isPresent())
            .limit(300)
            .toList();
    List<String> answers = askNode(patterns, values);
    Property text = Property.string("text");
    for (int i = 0; i < patterns.size(); i++) {
      text = text.rule(Rule.valuesNotMatching(patterns.get(i)).mustBe(0).id("case_" + i));
    }
    QualityReport report =
        engine.check(
            DataContract.builder("orders").property(text).build().checker(),
            SampleRow.with("text", values.toArray()),
            folder);
    for (int i = 0; i < patterns.size(); i++) {
      assertThat(result(report, "case_" + i).observed().map(Number::intValue))
          .as(patterns.get(i))
          .contains(answers.get(i).replace("1", "").length());
    }
  }
}
